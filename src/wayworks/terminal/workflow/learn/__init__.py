"""`learn`: `observed_days` prepares the days, and `run` trains on them and scores the model."""
