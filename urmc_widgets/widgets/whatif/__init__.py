"""What-ifs: changes made in the explorer, each ranked again from the baseline."""
