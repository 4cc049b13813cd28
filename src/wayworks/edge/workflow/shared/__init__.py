"""The steps that several commands have in common."""
