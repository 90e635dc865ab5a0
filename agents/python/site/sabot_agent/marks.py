"""Tells which functions a trial has run. Each sets a byte of shared memory when it begins."""

from __future__ import annotations

import ast
import builtins
import marshal
import mmap
import os
from bisect import bisect_right
from collections.abc import Iterable
from resource import RUSAGE_CHILDREN, getrusage
from types import CodeType

from sabot_agent.channel import Message
from sabot_agent.outline import (
    Definition,
    Outline,
    preamble_length,
    quiet_compiler,
    read_source,
)
from sabot_agent.steps import position_of, statements_in

# A builtin, so that no module gains a name.
RAN = "_sabot_ran"


class Bodies:
    """The engine's list of the bodies of functions."""

    def __init__(self, setup: Message) -> None:
        self.first_site: int = setup["first_body"]
        self._spans: list[tuple[int, int, int]] = [tuple(each) for each in setup["bodies"]]

    def __len__(self) -> int:
        return len(self._spans)

    def of(self, file: int) -> range:
        return range(bisect_right(self._spans, (file,)), bisect_right(self._spans, (file + 1,)))

    def within(self, file: int, start: int, end: int) -> range:
        return range(*(bisect_right(self._spans, (file, offset)) for offset in (start, end)))

    def find(self, file: int, text: bytes, tree: ast.AST) -> dict[int, tuple[ast.AST, int]]:
        """By its number, a body's definition, and the offset of its first statement that runs."""
        outline = Outline(text)
        found: dict[int, tuple[ast.AST, int]] = {}
        for node in statements_in(tree):
            if not isinstance(node, Definition):
                continue
            skipped = preamble_length(node, node.body)
            number = bisect_right(self._spans, (file, outline.start(node)))
            # A docstring can be read where the function never runs, so it is no part of a body.
            least = outline.end(node.body[0]) if skipped else 0
            for first in node.body[skipped : skipped + 1]:
                if number in self.of(file) and least <= self._spans[number][1] < outline.end(first):
                    found[number] = node, outline.start(first)
        return found


class Marks:
    def __init__(self, setup: Message) -> None:
        self.bodies = Bodies(setup)
        self._originals = [os.path.join(setup["originals"], path) for path in setup["files"]]
        self._cache = os.path.join(setup["scratch"], "marked")
        self._memory = mmap.mmap(-1, len(self.bodies) + 1)
        self._unseen: set[int] = set()
        self._children = 0
        setattr(builtins, RAN, self._memory)

    def code_of(self, file: int, path: str) -> CodeType:
        """The unedited file, with marks. Whichever process needs it first compiles it."""
        cached = f"{self._cache}-{file}"
        if not os.path.exists(cached):
            with open(f"{cached}-{os.getpid()}", "wb") as draft, quiet_compiler():
                marshal.dump(self._compile(file, path), draft)
            os.rename(draft.name, cached)
        with open(cached, "rb") as stored:
            compiled: tuple[CodeType, list[int]] = marshal.loads(stored.read())
        code, unmarked = compiled
        self.overlook(unmarked)
        return code

    def _compile(self, file: int, path: str) -> tuple[CodeType, list[int]]:
        text = read_source(self._originals[file])
        tree = ast.parse(text.decode(), path)
        found = self.bodies.find(file, text, tree)
        for number, (node, _) in found.items():
            assert isinstance(node, Definition)
            index = preamble_length(node, node.body)
            at = position_of(node.body[index])
            memory, slot = ast.Name(RAN, ast.Load(), **at), ast.Constant(number, **at)
            target = ast.Subscript(memory, slot, ast.Store(), **at)
            mark = ast.Assign([target], ast.Constant(1, **at), **at)
            # The function may be pickled, and run in a process that has no such builtin.
            otherwise = ast.ExceptHandler(None, None, [ast.Pass(**at)], **at)
            node.body.insert(index, ast.Try([mark], [otherwise], [], [], **at))
        unmarked = [number for number in self.bodies.of(file) if number not in found]
        return compile(tree, path, "exec", dont_inherit=True), unmarked

    def overlook(self, numbers: Iterable[int]) -> None:
        """From now on, this process and its forks may run these without a mark."""
        self._unseen.update(numbers)
        self.mark(numbers)

    def mark(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._memory[number] = 1

    def begin(self) -> None:
        self._memory[:] = bytes(len(self._memory))
        self.mark(self._unseen)
        self._children = getrusage(RUSAGE_CHILDREN).ru_minflt

    def has_had_children(self) -> bool:
        """What another program runs leaves no mark."""
        return getrusage(RUSAGE_CHILDREN).ru_minflt != self._children

    def take(self) -> list[int] | None:
        """What has run since the last call; None if that is not known."""
        sites = None if self.has_had_children() else self.sites()
        self.begin()
        return sites

    def sites(self) -> list[int]:
        sites, number = [], -1
        while (number := self._memory.find(b"\1", number + 1)) >= 0:
            sites.append(self.bodies.first_site + number)
        return sites


def with_twins(code: CodeType, twins: dict[CodeType, CodeType]) -> CodeType:
    """`code` with a twin in place of each part that has one."""
    if code in twins:
        return twins[code]
    parts = [with_twins(each, twins) if type(each) is CodeType else each for each in code.co_consts]
    return code.replace(co_consts=tuple(parts))
