"""A digest of what tests leave behind in memory. Where a mutant changes it, tests that never run
the mutated code may still notice, and the engine runs them all."""

from __future__ import annotations

import io
import itertools
import os
import re
import sys
import threading
import types
import weakref
from collections.abc import Iterator
from gc import get_referents, is_tracked
from operator import is_
from typing import Any
from zlib import crc32

from sabot_agent.answers import package_of
from sabot_agent.snapshot import Snapshot
from sabot_agent.steps import STEP

ATOMS = frozenset((type(None), bool, int, float, complex, str, bytes, range, type(...)))
NAMED = (types.ModuleType, type, types.BuiltinFunctionType)
# The interpreter's and pytest's own bookkeeping.
INERT = (types.CodeType, types.FrameType, types.TracebackType, weakref.ref, re.Pattern)
INERT_PACKAGES = frozenset(("_pytest", "pluggy", "_abc", "_frozen_importlib", "sabot_agent"))
INERT_KEYS = frozenset(
    (
        "__warningregistry__",
        "__builtins__",
        "__slotnames__",
        "__loader__",
        "tearDown_exceptions",
        STEP,
    )
)
INERT_IN_SYS = frozenset(
    ("stdout", "stderr", "last_type", "last_value", "last_traceback", "last_exc")
)
OPAQUE = (itertools.count, io.StringIO, io.BytesIO)
# Past this, a run of all tests costs less than a look at the state.
MOST_OBJECTS, MORE_OBJECTS_FOR_A_TEST = 300_000, 50
# Past this, a new fork costs less than a look at whether the old one will still do.
MOST_REFERENCES_TO_RECHECK = 100_000
CHUNK = 64
ABSENT = object()

# Some holders, and all that they have referred to.
Chunk = tuple[list[object], list[object]]


class TooLarge(Exception):
    pass


def _is_inert(value: object) -> bool:
    kind = type(value)
    return issubclass(kind, INERT) or package_of(kind) in INERT_PACKAGES


def _is_opaque(value: object) -> bool:
    """Whether it holds its state out of the garbage collector's sight."""
    kind = type(value)
    return kind in OPAQUE or not (is_tracked(value) or issubclass(kind, (dict, tuple, type)))


def _fingerprint(value: Any) -> str:
    if type(value) in (io.StringIO, io.BytesIO):
        return "closed" if value.closed else repr(value.getvalue())
    try:
        return str(crc32(memoryview(value).tobytes()))
    except (TypeError, ValueError, BufferError):
        return re.sub(r"0x[0-9a-f]+", "", repr(value))


def _parts(value: Any) -> list[object]:
    if type(value) is types.FunctionType:
        return [value.__closure__, value.__defaults__, value.__kwdefaults__, value.__dict__]
    if type(value) is dict:
        return [part for item in value.items() if not _is_inert_key(item[0]) for part in item]
    return get_referents(value)


def _is_inert_key(key: object) -> bool:
    return type(key) is str and key in INERT_KEYS


def _are_same(before: list[object], after: list[object]) -> bool:
    return len(before) == len(after) and all(map(is_, before, after))


def _size(chunks: list[Chunk]) -> int:
    return sum(len(holders) + len(before) for holders, before in chunks)


def _surroundings() -> list[object]:
    variables = os.environ._data.copy()  # type: ignore[attr-defined]
    variables.pop(b"SABOT_WORKER", None)
    variables.pop(b"PYTEST_CURRENT_TEST", None)
    return [os.getcwd(), variables, sys.getrecursionlimit()]


class State:
    """Watches all that the project's modules hold, and the members of the modules they import."""

    def __init__(self, folder: str, more: list[object], test_count: int, for_forks: bool) -> None:
        self._folder = folder
        self._most_objects = MOST_OBJECTS + MORE_OBJECTS_FOR_A_TEST * test_count
        self._digest = 0
        self._modules = self._own_modules()
        self._known = {id(vars(m)) for m in sys.modules.values() if type(m) is types.ModuleType}
        self._opaque: list[tuple[object, str]] = []
        holders = list(self._holders(more))
        self._copies = {id(holder): holder.copy() for holder in holders if type(holder) is dict}
        self._referents = {id(holder): get_referents(holder) for holder in holders}
        self._module_count = len(sys.modules)
        self._surroundings = _surroundings()
        self._snapshot = Snapshot(holders if for_forks else [], self._referents)
        self._chunks = self._in_chunks([h for h in holders if id(h) not in self._snapshot.placed])
        # This changes counts of references, which lie between neighbours in the snapshot. Without
        # a first look here, each fork would search through all of them.
        del holders
        self._doubtful_chunks()

    def _in_chunks(self, holders: list[object]) -> list[Chunk]:
        parts = [holders[start : start + CHUNK] for start in range(0, len(holders), CHUNK)]
        return [(part, [each for h in part for each in self._referents[id(h)]]) for part in parts]

    def _doubtful_chunks(self) -> list[Chunk]:
        self._chunks += self._in_chunks(self._snapshot.take_changed())
        return self._chunks.copy()

    def _own_modules(self) -> dict[str, types.ModuleType]:
        return {
            name: module
            for name, module in list(sys.modules.items())
            if issubclass(type(module), types.ModuleType)
            and str(object.__getattribute__(module, "__dict__").get("__file__")).startswith(
                self._folder
            )
        }

    def _holders(self, more: list[object]) -> Iterator[Any]:
        pending: list[Any] = [vars(module) for module in self._modules.values()]
        self._known -= set(map(id, pending))
        pending += [sys.path, *more]
        while pending:
            value = pending.pop()
            kind = type(value)
            if kind in ATOMS or id(value) in self._known or _is_inert(value):
                continue
            self._known.add(id(value))
            if len(self._known) > self._most_objects:
                raise TooLarge
            if kind is types.ModuleType:
                if value not in self._modules.values():
                    yield vars(value)
            elif issubclass(kind, type):
                if vars(value).get("__module__") in self._modules:
                    pending += get_referents(value)
            elif _is_opaque(value):
                self._opaque.append((value, _fingerprint(value)))
            elif not issubclass(kind, NAMED):
                pending += _parts(value)
                if kind not in (tuple, frozenset, types.FunctionType):
                    yield value

    def note(self, value: object) -> None:
        """Adds to the digest, in which order does not count."""
        # Each worker has its own folder, and digests are compared across workers.
        text = self._describe(value, 2, set()).replace(self._folder, "")
        self._digest += crc32(text.encode(errors="backslashreplace"))

    def digest(self) -> int:
        return self._digest_of(self._doubtful_chunks(), stops_early=False)

    def _digest_of(self, chunks: list[Chunk], stops_early: bool) -> int:
        for chunk, before in chunks:
            if not _are_same(before, get_referents(*chunk)):
                self._note_changes(chunk, before)
            if stops_early and self._digest:
                return self._digest
        for value, fingerprint in self._opaque:
            if _fingerprint(value) != fingerprint:
                self.note(value)
        if len(sys.modules) != self._module_count:
            new = [each for name, each in self._own_modules().items() if name not in self._modules]
            self._module_count = -1 if new else len(sys.modules)
            for module in new:
                self.note(dict(vars(module)))
        if (surroundings := _surroundings()) != self._surroundings:
            self.note(repr(surroundings))
        digest, self._digest = self._digest, 0
        return digest

    def is_untouched(self) -> bool:
        try:
            chunks = self._doubtful_chunks()
            return (
                _size(chunks) < MOST_REFERENCES_TO_RECHECK
                and threading.active_count() == 1
                and not self._digest_of(chunks, stops_early=True)
            )
        except Exception:
            return False

    def _note_changes(self, chunk: list[object], before: list[object]) -> None:
        so_far = self._digest
        changed = [h for h in chunk if not _are_same(self._referents[id(h)], get_referents(h))]
        for holder in changed:
            self._note_change(holder)
        if self._digest != so_far:
            return
        # Only what is inert has changed. It will again, and need not take the others with it.
        if len(changed) < len(chunk):
            chunk[:] = [holder for holder in chunk if not any(holder is each for each in changed)]
            self._chunks.append((changed, get_referents(*changed)))
        before[:] = get_referents(*chunk)

    def _note_change(self, holder: Any) -> None:
        before = self._copies.get(id(holder))
        if before is None:
            self.note([type(holder), *_parts(holder)])
            return
        keys = (before.keys() | holder.keys()) - INERT_KEYS
        for key in keys - INERT_IN_SYS if holder is vars(sys) else keys:
            if holder.get(key, ABSENT) is not before.get(key, ABSENT):
                self.note([key, holder.get(key, ABSENT)])

    def _describe(self, value: Any, known_depth: int, seen: set[int]) -> str:
        """Changes inside a known object are noted for that object, so a sketch of it will do."""
        kind = type(value)
        if kind in ATOMS:
            return hex(value) if kind is int else repr(value)
        if issubclass(kind, NAMED):
            return str(value.__name__)
        known_depth -= id(value) in self._known
        if id(value) in seen or known_depth < 0 or _is_inert(value):
            return value.pattern if kind is re.Pattern and type(value.pattern) is str else "."
        if _is_opaque(value):
            return _fingerprint(value)
        seen.add(id(value))
        if len(seen) > MOST_OBJECTS // 10:
            raise TooLarge
        parts = [self._describe(part, known_depth, seen) for part in _parts(value)]
        name = value.__qualname__ if kind is types.FunctionType else kind.__name__
        return f"{name}({','.join(sorted(parts) if kind in (set, frozenset) else parts)})"
