"""Two calls on this process's memory that Python does not offer. Without them, forks are slower."""

from __future__ import annotations

import re
from array import array
from contextlib import suppress
from os import getpid

MADV_COLLAPSE = 25
# Of a private mapping with no file: its start and end, and how many kilobytes of it are in use.
MAPPING = re.compile(r"^(\w+)-(\w+) rw-p \w+ \S+ 0 .*?^Anonymous: +(\d+)", re.M | re.S)
# Huge pages fill a mapping's holes, and a trial's memory has a limit.
LEAST_SHARE_IN_USE = 0.75

_madvise = _copy = None
with suppress(ImportError, AttributeError, OSError):
    import ctypes

    _library = ctypes.PyDLL(None)
    _madvise, _copy = _library["madvise"], _library["process_vm_writev"]
    _madvise.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    _copy.argtypes, _copy.restype = [ctypes.c_int, *[ctypes.c_size_t] * 5], ctypes.c_ssize_t


def use_huge_pages() -> None:
    """A fork then has far fewer entries of page tables to copy, and to free at its end."""
    with suppress(OSError), open("/proc/self/smaps", errors="replace") as mappings:
        for first, last, kilobytes in MAPPING.findall(mappings.read()):
            start, size = int(first, 16), int(last, 16) - int(first, 16)
            if _madvise and 1024 * int(kilobytes) >= LEAST_SHARE_IN_USE * size:
                _madvise(start, size, MADV_COLLAPSE)


class Reader:
    """Reads through the kernel, which refuses memory that is gone where a pointer would crash."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._target = array("L", (0, 0))

    def read(self, pieces: array[int], size: int) -> int:
        """Fills `data`, and returns with how much. `pieces` has the start and length of each."""
        if not _copy:
            return 0
        if size >= len(self.data):
            self.data = bytearray(size + 1)
            start = ctypes.addressof(ctypes.c_char.from_buffer(self.data))
            self._target = array("L", (start, len(self.data)))
        source, target = pieces.buffer_info()[0], self._target.buffer_info()[0]
        return max(0, int(_copy(getpid(), source, len(pieces) // 2, target, 1, 0)))

    def bytes_of(self, *extents: range) -> bytearray:
        pieces = array("L", (number for each in extents for number in (each.start, len(each))))
        count = self.read(pieces, sum(map(len, extents)))
        return self.data[:count]
