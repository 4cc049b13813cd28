"""`train`: a model, and its held-out scores."""
