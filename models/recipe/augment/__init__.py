"""Speech put into rooms and noise, changed anew each time it is drawn."""
