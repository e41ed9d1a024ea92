"""The ways in which `auto` attacks a region, one file each, and the turns that they take."""
