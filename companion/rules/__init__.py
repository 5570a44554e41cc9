"""Cards, house rules, what is legal and what a move does."""
