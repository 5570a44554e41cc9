"""Seeded players with real hands and bad habits, playing in front of the referee."""
