"""`train`: a policy, scored beside LQR."""
