"""Errors that a person should read. The message names the file, the cause and the cure."""


class OlsenError(Exception):
    exit_status = 1


class MachineFault(OlsenError):
    """Something that the machine lacks or cannot do."""


class BadInput(OlsenError):
    """A wrong call, or input that cannot be read."""

    exit_status = 2
