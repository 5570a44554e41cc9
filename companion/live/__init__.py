"""A game in real time: the threads that feed the loop, and the faults that they heal."""
