"""`compare`: every controller on the same links."""
