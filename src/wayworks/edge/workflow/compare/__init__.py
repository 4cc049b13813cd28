"""`compare`: the paper's figures, with the optimum in them."""
