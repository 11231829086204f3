"""The errors that a user can act on. Each message names the thing, the cause and the way out."""


class SupergramError(Exception):
    """No result could be produced."""


class UsageError(SupergramError, ValueError):
    """The call itself is wrong: an option, a value or a path."""


class UnreadableError(SupergramError):
    """A file cannot be read. Its message becomes the reason in the `rejected` table."""
