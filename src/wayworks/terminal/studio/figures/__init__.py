"""The figures of each view, from the same calls that the commands make."""
