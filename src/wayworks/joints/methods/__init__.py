"""From labelled traces to a model: the methods, their validation, and their probabilities."""
