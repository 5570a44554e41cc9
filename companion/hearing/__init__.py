"""Sound to scored readings with the time they were spoken. Knows no game."""
