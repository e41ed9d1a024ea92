"""The ways in which `auto` works on a region, and the turns that they take."""
