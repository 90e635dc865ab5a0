"""Has CPython say which dictionaries change, so that the others cost nothing.

That takes Python 3.12, with its global lock. Elsewhere, no dictionary is watched.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress

with suppress(ImportError):
    import ctypes

# Built from dict_log.c.
LIBRARY = os.path.join(os.path.dirname(__file__), "dict_log.so")


class Watcher:
    """`watched` has them by their ids. None may have its values in an instance."""

    def __init__(self, dictionaries: list[object]) -> None:
        self.watched: dict[int, object] = {}
        self._taken = 0
        if dictionaries and "t" not in sys.abiflags:
            with suppress(AttributeError, OSError, RuntimeError):
                self._watch(dictionaries)

    def _watch(self, dictionaries: list[object]) -> None:
        python, log = ctypes.PyDLL(None), ctypes.CDLL(LIBRARY)
        self._count = ctypes.c_size_t.in_dll(log, "count")
        room = ctypes.c_size_t.in_dll(log, "room").value
        self._entries = (ctypes.c_size_t * room).in_dll(log, "entries")
        watcher = python.PyDict_AddWatcher(log.note_change)
        for each in dictionaries:
            python.PyDict_Watch(watcher, ctypes.py_object(each))
            self.watched[id(each)] = each

    def take_changed(self) -> list[object]:
        """Names each once, and does not watch it from then on."""
        if not self.watched:
            return []
        start, self._taken = self._taken, self._count.value
        is_full = self._taken == len(self._entries)
        keys = list(self.watched) if is_full else self._entries[start : self._taken]
        return [self.watched.pop(key) for key in keys if key in self.watched]
