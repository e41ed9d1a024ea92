"""Limits, jobs, worker processes, plugins and files. Nothing here knows Shikaku."""
