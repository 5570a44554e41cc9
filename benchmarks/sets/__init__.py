"""The recordings that hearing is measured on. Nothing is trained or fitted on them."""
