"""`simulate` and `certify`: many flights, the verdict, the margins and the proof."""
