"""What could not be read, and why."""

import re
from typing import NamedTuple

NOT_READ = "it cannot be read: "
NO_MEMORY = "it does not fit in memory. "

_SURROGATE = re.compile("[\ud800-\udfff]")


class Rejection(NamedTuple):
    """A row of the `rejected` table."""

    source: str
    reason: str

    @property
    def may_pass(self) -> bool:
        """Whether the fault was the disk's, the network's or the machine's, and not the file's."""
        return self.reason.startswith((NOT_READ, NO_MEMORY))


def well_formed(text: str) -> str:
    """Lone surrogates, from JSON escapes or file names, cannot be written as UTF-8."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
