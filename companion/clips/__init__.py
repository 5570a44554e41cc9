"""Labelled recordings on the disk: manifests, and the folders that they list."""
