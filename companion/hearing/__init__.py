"""Samples to scored readings. `recogniser` is the front, and shows the order of the rest."""
