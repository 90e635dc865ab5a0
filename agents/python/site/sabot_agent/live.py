"""The functions that exist once the tests are loaded, and how a patch gets into them."""

from __future__ import annotations

import gc
import os
from collections import defaultdict
from functools import cache
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType

from sabot_agent.outline import all_code
from sabot_agent.patch import Default, File, Patch

SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}

# The arguments of setattr().
Swap = tuple[FunctionType, str, object]


class LiveCode:
    def __init__(self, paths: list[str]) -> None:
        # By file, not by module: one file may be loaded under several names.
        self._functions: dict[str, defaultdict[CodeType, list[FunctionType]]] = {
            path: defaultdict(list) for path in paths
        }
        self._suspended: defaultdict[str, set[int]] = defaultdict(set)
        self._fixed_lines: dict[str, set[int]] = {}
        resolve = cache(os.path.realpath)
        for found in gc.get_objects():
            if type(found) is FunctionType:
                by_code = self._functions.get(resolve(found.__code__.co_filename))
                if by_code is not None:
                    by_code[found.__code__].append(found)
            elif type(found) in SUSPENDED:
                code = getattr(found, SUSPENDED[type(found)])
                self._suspended[resolve(code.co_filename)].add(code.co_firstlineno)

    def swaps(self, patch: Patch) -> list[Swap] | None:
        """None if the patch can only get in by a fresh load."""
        if patch.module:
            return None
        by_code, fixed = self._functions[patch.file.path], self._fixed(patch.file)
        swaps: list[Swap] = []
        if patch.default:
            found = [
                _with_default(each, patch.default) for each in by_code.get(patch.default.code, ())
            ]
            if None in found or patch.default.code.co_firstlineno in fixed:
                return None
            swaps += filter(None, found)
        for old, new in patch.replaced:
            if old.co_firstlineno in fixed:
                return None
            for function in by_code.get(old, ()):
                if not new or new.co_freevars != old.co_freevars or new.co_flags != old.co_flags:
                    return None
                swaps.append((function, "__code__", new))
        # A file that is not loaded yet gets the patch when it is.
        return swaps if swaps or not by_code else None

    def _fixed(self, file: File) -> set[int]:
        """The first lines of code that is running, or that something has rewritten."""
        if file.path not in self._fixed_lines:
            rewritten = self._functions[file.path].keys() - set(all_code(file.code))
            lines = {code.co_firstlineno for code in rewritten}
            self._fixed_lines[file.path] = lines | self._suspended[file.path]
        return self._fixed_lines[file.path]


def _with_default(function: FunctionType, default: Default) -> Swap | None:
    """None if the function no longer has the default that it was defined with."""
    is_keyword = isinstance(default.place, str)
    values: dict[int | str, object] = dict(
        (function.__kwdefaults__ or {}).items()
        if is_keyword
        else enumerate(function.__defaults__ or ())
    )
    if default.place not in values or repr(values[default.place]) != repr(default.old):
        return None
    values[default.place] = default.new
    if is_keyword:
        return function, "__kwdefaults__", values
    return function, "__defaults__", tuple(values.values())
