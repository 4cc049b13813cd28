"""`forecast`: `run` makes the runs, `tables` reduces them, and `summary` says what they show."""
