"""`screen`: signs of a defect, with no model."""
