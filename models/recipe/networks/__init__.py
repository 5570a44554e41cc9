"""The three networks in torch, and their training."""
