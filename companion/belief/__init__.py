"""Observations in, probabilities out. It never decides to speak."""
