"""Keeps the C heap small on a box that listens for weeks."""

import ctypes

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # of glibc's mallopt


def keep_small() -> None:
    """Or each thread gets a heap of its own, and large buffers stay in it once they are freed."""
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, 1)
    libc.mallopt(_M_MMAP_THRESHOLD, 256 * 1024)


def give_back() -> None:
    """What loading a model has left between the blocks that are still in use."""
    ctypes.CDLL(None).malloc_trim(0)
