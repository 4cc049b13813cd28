"""`compare`: the paper's experiment, for every method."""
