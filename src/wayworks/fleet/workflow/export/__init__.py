"""`export`: a controller to take on board."""
