"""`classify`: a model's class for each point."""
