"""The speech to learn from: fetched, synthesised, and cut into shards."""
