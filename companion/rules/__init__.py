"""The game as the rule book has it: cards, house rules and what is legal."""
