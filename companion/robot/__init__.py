"""A player in the box: a hand of its own, and the choice of a move from what is public."""
