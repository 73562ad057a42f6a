"""The paper's algorithm as array functions, with one module per stage. Read them in this order:

1. `normalize`: Equation 1.
2. `correlation`: the r of each pair of attributes.
3. `magnetism`: Algorithm 1, which computes weights from correlations. `trace` records its steps.
4. `scoring`: Equation 2, and the ranks.

`preprocessing`, `imputation` (of missing values) and `directions` are extensions to the paper.
`optimized` has the implementations that make large tables fast.
"""
