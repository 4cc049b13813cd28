"""What traces say about the concrete with no labels: echoes, thickness, and signs of a defect."""
