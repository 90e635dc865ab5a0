"""Coverage by site. The probed code goes into Python's bytecode cache and marks a shared file, so
child processes report too, whatever their environment. The sources are left as they are."""

from __future__ import annotations

import ast
import marshal
import mmap
import os
import struct
from contextlib import suppress
from functools import cache
from importlib.util import MAGIC_NUMBER, cache_from_source
from types import FunctionType

from sabot_agent.marks import Bodies
from sabot_agent.outline import (
    FILE_SHIFT,
    FIRST_SIGNATURE_SITE,
    Outline,
    preamble_length,
    quiet_compiler,
    read_source,
)
from sabot_agent.steps import STEP, count_steps_in, position_of

HITS = "_sabot_hits"
HIT = "_sabot_hit"
CONNECT = f"""
import builtins
if not hasattr(builtins, "{HITS}"):
    import itertools, mmap, os
    file = os.open(path, os.O_RDWR)
    builtins.{HITS} = mmap.mmap(file, 0)
    os.close(file)
    builtins.{HIT} = builtins.{HITS}.__setitem__
    builtins.{STEP} = itertools.count().__next__
"""

_resolve = cache(os.path.realpath)


class Prober(Outline):
    def __init__(self, text: bytes, first_slot: int) -> None:
        super().__init__(text)
        self._first_slot = first_slot

    def at_statement(self, site: int, statement: ast.stmt) -> list[ast.stmt]:
        at = position_of(statement)
        slot = ast.Constant(self._first_slot + site, **at)
        target = ast.Subscript(ast.Name(HITS, ast.Load(), **at), slot, ast.Store(), **at)
        return [ast.Assign([target], ast.Constant(1, **at), **at), statement]

    def at_expression(self, site: int, expression: ast.expr) -> ast.expr:
        at = position_of(expression)
        slot, one = ast.Constant(self._first_slot + site, **at), ast.Constant(1, **at)
        hit = ast.Call(ast.Name(HIT, ast.Load(), **at), [slot, one], [], **at)
        return ast.BoolOp(ast.Or(), [hit, expression], **at)


class Probes:
    def __init__(self, paths: list[str], bodies: Bodies, hits_path: str) -> None:
        self._connect = f"exec({CONNECT!r}, {{'__name__': 'sabot', 'path': {hits_path!r}}})"
        self._bodies = bodies
        self._site_of_slot: list[int] = []
        self._body_of_slot: dict[int, int] = {}
        self._signature_sites: dict[tuple[str, int], int] = {}
        for number, path in enumerate(paths):
            # No test loads a file that does not compile, and its mutants are invalid.
            with quiet_compiler(), suppress(SyntaxError):
                self._add(number, path)
        with open(hits_path, "w+b") as file:
            file.truncate(len(self._site_of_slot) + 1)
            self._hits = mmap.mmap(file.fileno(), 0)
        exec(self._connect)

    def _add(self, number: int, path: str) -> None:
        text = read_source(path)
        tree = ast.parse(text.decode(), path)
        prober = Prober(text, len(self._site_of_slot))
        firsts = {start: body for body, (_, start) in self._bodies.find(number, text, tree).items()}
        prober.walk(tree)
        for slot, each in enumerate(prober.sites, len(self._site_of_slot)):
            if each.is_statement and each.start in firsts:
                self._body_of_slot[slot] = self._bodies.first_site + firsts[each.start]
        count_steps_in(tree)
        tree.body.insert(preamble_length(tree, tree.body), ast.parse(self._connect).body[0])
        code = compile(tree, path, "exec", dont_inherit=True)
        first_site = number << FILE_SHIFT
        self._site_of_slot += range(first_site, first_site + len(prober.sites))
        for site, function in enumerate(prober.functions, first_site + FIRST_SIGNATURE_SITE):
            self._signature_sites[path, function.line] = site

        status, bytecode = os.stat(path), cache_from_source(path)
        stamp = struct.pack("<III", 0, int(status.st_mtime) & 0xFFFFFFFF, status.st_size)
        os.makedirs(os.path.dirname(bytecode), exist_ok=True)
        with open(bytecode, "wb") as file:
            file.write(MAGIC_NUMBER + stamp + marshal.dumps(code))

    def signature_sites(self, function: FunctionType) -> list[int]:
        code = function.__code__
        site = self._signature_sites.get((_resolve(code.co_filename), code.co_firstlineno))
        return [site] if site else []

    def take(self) -> set[int]:
        """The sites that have run since the last call."""
        sites, slot = set(), -1
        while (slot := self._hits.find(b"\1", slot + 1)) >= 0:
            self._hits[slot] = 0
            sites.add(self._site_of_slot[slot])
            if slot in self._body_of_slot:
                sites.add(self._body_of_slot[slot])
        return sites


def remove_probes(paths: list[str]) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.unlink(cache_from_source(path))
