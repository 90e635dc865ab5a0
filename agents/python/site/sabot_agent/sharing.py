"""Tells from Python's audit events whether a test uses what other workers can reach."""

from __future__ import annotations

import os
from typing import Any

CHANGES_PATH = frozenset(("os.mkdir", "os.remove", "os.rename", "os.rmdir", "sqlite3.connect"))
WRITING = os.O_WRONLY | os.O_RDWR


class Sharing:
    def __init__(self, folder: str) -> None:
        self._private = (folder, "/dev/null", "/dev/tty", "/dev/pts", "/dev/ptmx", "/proc/")
        self._has_own_server = False

    def is_shown_by(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event in CHANGES_PATH or (event == "open" and arguments[2] & WRITING):
            return self._is_shared_path(arguments[0])
        return event in ("socket.bind", "socket.connect") and self._is_shared(event, arguments[1])

    def _is_shared_path(self, path: object) -> bool:
        name = os.fsdecode(path) if isinstance(path, (str, bytes, os.PathLike)) else ""
        is_cache = "__pycache__" in name or name.endswith(".pyc")
        return name.startswith("/") and not name.startswith(self._private) and not is_cache

    def _is_shared(self, event: str, address: object) -> bool:
        """A fixed port, or a server that these tests did not start."""
        if not isinstance(address, tuple):
            return self._is_shared_path(address)
        if event == "socket.connect":
            return not self._has_own_server
        self._has_own_server |= not address[1]
        return bool(address[1])
