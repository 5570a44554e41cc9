"""Timed events in, actions out. No I/O, clock, thread or Norwegian text."""
