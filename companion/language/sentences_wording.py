"""The old home of `card` and `number`."""

from companion.language.sentences import card, number

__all__ = ["card", "number"]
