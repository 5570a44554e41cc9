"""Sound to n-best lists: Vosk with its graph, and the CTC network with its search."""
