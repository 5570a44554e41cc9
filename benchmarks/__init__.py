"""Measurements that are run by hand."""

# Its limit on OpenBLAS's threads holds only if it comes before numpy, which a peer loads too.
import companion  # noqa: F401
