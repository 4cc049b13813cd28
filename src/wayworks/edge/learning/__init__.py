"""Policies that learn to offload: the paper's EDRL, its DDPG baseline, and EDRL one device at a time."""
