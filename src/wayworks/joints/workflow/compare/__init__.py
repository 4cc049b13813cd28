"""`compare`: every method and optimiser."""
