"""Lines of JSON to and from the engine."""

from __future__ import annotations

# Bound now: tests replace members of these modules.
from fcntl import F_DUPFD_CLOEXEC, fcntl
from json import dumps, loads
from os import _exit, close, read, write
from typing import Any

Message = dict[str, Any]

# Out of the way of tests that expect the low descriptors to be theirs.
LOWEST_DESCRIPTOR = 200


class Channel:
    def __init__(self, inherited: int) -> None:
        self._descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR)
        close(inherited)

    def send(self, **message: object) -> None:
        data = dumps(message).encode() + b"\n"
        while data:
            data = data[write(self._descriptor, data) :]

    def receive(self) -> Message:
        """The engine awaits an answer to each message, so no read runs into the next."""
        parts = [b""]
        while not parts[-1].endswith(b"\n"):
            parts.append(read(self._descriptor, 1 << 16))
            if not parts[-1]:
                _exit(0)
        message: Message = loads(b"".join(parts))
        return message

    def close(self) -> None:
        close(self._descriptor)
