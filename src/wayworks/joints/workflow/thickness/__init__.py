"""`thickness`: impact echo at each point."""
