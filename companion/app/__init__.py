"""The one loop, the assembly of a table from its settings, health and the watchdog."""
