"""Learned policies: the paper's EDRL, its DDPG baseline, a discrete EDRL, and a policy search."""
