"""`backtest`: `run` chooses the origins and scores them, and `origins` forecasts from each."""
