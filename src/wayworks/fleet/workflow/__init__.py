"""From a scenario to each command's tables."""
