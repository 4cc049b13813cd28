"""Measures that the workflow and the reports must agree on: bands, failures and forecast errors."""
