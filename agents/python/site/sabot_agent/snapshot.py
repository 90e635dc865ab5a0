"""Tells which objects may have changed: by a watcher, or by comparing their bytes with a copy.

To look at an object in Python's way writes to its reference count, for which a fork must copy the
page. An object whose place in memory is not certain is left to that way.
"""

from __future__ import annotations

import struct
from array import array
from types import CellType

from sabot_agent.linux import Reader
from sabot_agent.watcher import Watcher

WORD = struct.calcsize("P")
# A type's flag since Python 3.13: its instances have their attributes right behind them.
INLINE_VALUES = 1 << 2
# What lies before such an instance, and what lies between two neighbours in memory.
PREHEADER, BETWEEN = 4 * WORD, 3 * WORD
# What is read at once. Linux takes no more pieces than this.
BATCH_BYTES, BATCH_PIECES = 1 << 16, 1024


def _extents(holder: object, reader: Reader) -> list[range]:
    """Where CPython keeps its references, less the count of those to it."""
    kind, start = type(holder), id(holder)
    own = range(start + WORD, start + kind.__basicsize__)
    if kind is dict or kind is list:
        table, last = struct.unpack("2P", reader.bytes_of(own[-2 * WORD :]))
        size = holder.__sizeof__() - kind.__basicsize__
        # Such a dictionary has its values in an instance.
        return [] if kind is dict and last else [own, range(table, table + size)]
    if kind.__flags__ & INLINE_VALUES and kind.__basicsize__ == object.__basicsize__:
        (capacity,) = struct.unpack("B", reader.bytes_of(range(own.stop, own.stop + 1)))
        before = range(start - PREHEADER, start - PREHEADER // 2)
        return [before, range(own.start, own.stop + WORD * (1 + capacity))]
    return [own] if kind is CellType else []


def _place(holder: object, referents: list[object], reader: Reader) -> list[range]:
    """The layout is CPython's own business. It counts only if all references are found there."""
    try:
        extents = [each for each in _extents(holder, reader) if each]
        data = reader.bytes_of(*extents)
        found = set(memoryview(data).cast("P"))
    except (struct.error, TypeError, OverflowError):
        return []
    is_whole = len(data) == sum(map(len, extents)) and found.issuperset(map(id, referents))
    return extents if is_whole else []


class Batch:
    """Its numbers are in arrays, since a fork can read those without writing to them."""

    def __init__(self) -> None:
        self.pieces, self.size = array("L"), 0
        self.holders: list[object] = []
        self.starts, self.ends = array("L"), array("L")
        self.expected = bytearray()

    def add(self, extent: range, holder: object) -> None:
        gap = extent.start - sum(self.pieces[-2:])
        if not 0 <= gap <= BETWEEN:
            self.pieces.extend((extent.start, 0))
            gap = 0
        self.pieces[-1] += gap + len(extent)
        self.size += gap + len(extent)
        self.holders.append(holder)
        self.starts.append(self.size - len(extent))
        self.ends.append(self.size)

    def remember(self, reader: Reader) -> None:
        count = reader.read(self.pieces, self.size)
        self.expected = reader.data[:count]

    def take_changed(self, reader: Reader) -> list[object]:
        count = reader.read(self.pieces, self.size)
        if count == len(self.expected) and reader.data.startswith(self.expected):
            return []
        before, self.expected = self.expected, reader.data[:count]
        return self._changed_among(range(len(self.holders)), before)

    def _changed_among(self, indexes: range, before: bytearray) -> list[object]:
        """By halves, since mostly a single count of references differs."""
        start, end = self.starts[indexes[0]], self.ends[indexes[-1]]
        if end <= len(self.expected) and self.expected[start:end] == before[start:end]:
            return []
        if len(indexes) == 1:
            return [self.holders[indexes[0]]]
        half = len(indexes) // 2
        first, second = indexes[:half], indexes[half:]
        return self._changed_among(first, before) + self._changed_among(second, before)


class Snapshot:
    """`placed` has the ids of the holders that it watches."""

    def __init__(self, holders: list[object], referents: dict[int, list[object]]) -> None:
        self._reader = Reader()
        places = {id(each): _place(each, referents[id(each)], self._reader) for each in holders}
        placed = [each for each in holders if places[id(each)]]
        self.placed = set(map(id, placed))
        self._watcher = Watcher([each for each in placed if type(each) is dict])
        unwatched = [each for each in placed if id(each) not in self._watcher.watched]
        extents = [(extent, each) for each in unwatched for extent in places[id(each)]]
        self._batches: list[Batch] = []
        for extent, holder in sorted(extents, key=lambda each: each[0].start):
            last = self._batches[-1] if self._batches else None
            if not last or last.size >= BATCH_BYTES or len(last.pieces) == 2 * BATCH_PIECES:
                self._batches.append(Batch())
            self._batches[-1].add(extent, holder)
        for batch in self._batches:
            batch.remember(self._reader)

    def take_changed(self) -> list[object]:
        """Names each holder that has changed once, and does not watch it from then on."""
        found = [each for batch in self._batches for each in batch.take_changed(self._reader)]
        changed = {id(each): each for each in found + self._watcher.take_changed()}
        new = [holder for key, holder in changed.items() if key in self.placed]
        self.placed.difference_update(changed)
        return new
