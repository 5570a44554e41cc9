"""The saved game and the past games, safe against a pulled plug."""
