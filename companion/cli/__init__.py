"""Arguments and settings in, a wired table out."""
