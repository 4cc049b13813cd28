"""`simulate`: a network over time, and the least of it that meets a target."""
