"""`decide`: one slot, from tables."""
