"""Formula to model: one file a solver. Nothing here knows Shikaku."""
