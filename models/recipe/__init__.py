"""Rebuilds the shipped models from openly licensed sources: `python -m models.recipe`."""
