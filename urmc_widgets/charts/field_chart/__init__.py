"""The static field chart: `layout` computes the positions, and `chart` builds the spec."""
