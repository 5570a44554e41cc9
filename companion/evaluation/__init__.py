"""Measures the recogniser on a manifest of labelled recordings."""
