"""The networks in torch, and their training."""
