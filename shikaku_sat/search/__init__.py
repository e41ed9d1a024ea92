"""The compiled core: what is found out with no solver. Each `.pxd` gives the C types of the `.py` beside it."""
