"""What a building needs for a design day."""
