"""Summaries that outlast one run: updating a saved one, and watching input as it grows."""
