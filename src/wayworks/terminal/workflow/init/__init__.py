"""`init`: the starter files."""
