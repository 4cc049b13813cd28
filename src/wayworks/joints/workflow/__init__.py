"""From a survey to each command's tables."""
