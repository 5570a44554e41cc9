"""The family teaches the box how it speaks: the round, its clips, and what is learned."""
