"""A terminal file drafted from a GeoJSON floor plan. `draft` has the steps, and only it loads Shapely."""
