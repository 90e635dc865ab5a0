"""Tells where a fork can have changed an object, so that it need not look at all of them.

A fork shares each page of memory with its parent until it writes to it, and Linux says which pages
are still shared. Anywhere else, and for any object whose place is not certain, this says nothing.
"""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from mmap import PAGESIZE
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from types import CellType

WORD = struct.calcsize("P")
# A type's flag since Python 3.13: its instances have their attributes right behind them.
INLINE_VALUES = 1 << 2
# What lies before such an instance, and more than it can take.
PREHEADER, LARGEST_INSTANCE = 4 * WORD, 64 * WORD
# The top byte of a page's entry, unless the page is present, anonymous and shared.
UNSHARED = re.compile(rb"[^\x80]")
# Pages this close are asked about together.
WIDEST_GAP = 64


def _extents(holder: object, memory: int) -> list[range]:
    kind, start = type(holder), id(holder)
    own = range(start, start + kind.__basicsize__)
    if kind is dict or kind is list:
        (table,) = struct.unpack("P", os.pread(memory, WORD, own.stop - 2 * WORD))
        return [own, range(table, table + holder.__sizeof__() - len(own))]
    if kind.__flags__ & INLINE_VALUES and len(own) == object.__basicsize__:
        return [range(start - PREHEADER, start + LARGEST_INSTANCE)]
    return [own] if kind is CellType else []


def pages_of(holder: object, referents: list[object], memory: int) -> set[int] | None:
    """Those that a change to it writes to. `memory` is this process's, as an open file."""
    with suppress(OSError, OverflowError):
        extents = [each for each in _extents(holder, memory) if each]
        data = b"".join(os.pread(memory, len(each), each.start) for each in extents)
        # The layout is CPython's own business. It counts only if all references are found there.
        if extents and set(memoryview(data).cast("P")).issuperset(map(id, referents)):
            return {
                page
                for each in extents
                for page in range(each[0] // PAGESIZE, each[-1] // PAGESIZE + 1)
            }
    return None


def has_child() -> bool:
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


class Pages:
    """Made in the parent, and asked in its forks."""

    def __init__(self, pages: Iterable[int]) -> None:
        self._runs: list[range] = []
        for page in sorted(pages):
            is_near = self._runs and page - self._runs[-1].stop < WIDEST_GAP
            self._runs.append(range(self._runs.pop().start if is_near else page, page + 1))
        self._written: list[int] | None = None
        self._faults = -1

    def written(self) -> list[int] | None:
        """Those that this process may have written to, and some near them; None for all."""
        # A fork of this process shares the written pages too, and may have left forks of its own.
        if not self._runs or has_child() or getrusage(RUSAGE_CHILDREN).ru_minflt:
            return None
        # The first write to a page is a fault.
        usage = getrusage(RUSAGE_SELF)
        if usage.ru_minflt + usage.ru_majflt != self._faults:
            self._faults, self._written = usage.ru_minflt + usage.ru_majflt, self._ask()
        return self._written

    def _ask(self) -> list[int] | None:
        with suppress(OSError), open("/proc/self/pagemap", "rb", buffering=0) as entries:
            written = []
            for run in self._runs:
                words = os.pread(entries.fileno(), 8 * len(run), 8 * run.start)
                tops = words[7::8].ljust(len(run))
                written += [run[found.start()] for found in UNSHARED.finditer(tops)]
            return written
        return None
