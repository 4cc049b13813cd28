"""A terminal file drafted from a GeoJSON floor plan."""
