"""`train`: a policy, scored beside the solver."""
