"""Making the runs of a bench or a study."""
