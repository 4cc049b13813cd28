"""`synthesise`: simulated, labelled traces."""
