"""From a network to each command's tables."""
