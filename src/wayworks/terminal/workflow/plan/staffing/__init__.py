"""`plan --staff`: `places`, `published`, `weeks` and `tables` are the steps of `run`."""
