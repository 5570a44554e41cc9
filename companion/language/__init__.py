"""Norwegian both ways: words to meanings, and the referee's remarks to sentences."""
