"""`plan`: `periods`, `queues`, `draft_and_repair`, `verification` and `tables` are the steps of `run`."""
