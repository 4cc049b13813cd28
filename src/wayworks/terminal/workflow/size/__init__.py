"""The steps of `size`."""
