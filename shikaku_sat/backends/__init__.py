"""Formula to model: one file an engine. Nothing here knows Shikaku."""
