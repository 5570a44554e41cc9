"""Standard output and standard error: JSON, text, the live screen and notes."""
