"""How the project's modules, and its tests, are loaded under the agent."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from _pytest.assertion import rewrite

from sabot_agent.channel import Message


@contextmanager
def _caching_bytecode() -> Iterator[None]:
    """Or each fresh load would compile the same files again."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, False
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


def watch_imports(
    setup: Message,
    before_load: Callable[[], None],
    own_code: Callable[[str, bool], CodeType | None],
) -> None:
    """Calls `before_load` ahead of each file of the project, and asks `own_code` for it."""
    hook: Any = rewrite.AssertionRewritingHook
    get_code, should_rewrite, run_rewritten = (
        SourceFileLoader.get_code,
        hook._should_rewrite,
        hook.exec_module,
    )
    compile_source = SourceFileLoader.source_to_code
    sources = {os.path.join(setup["root"], path) for path in setup["files"]}

    def in_project(path: str) -> str | None:
        if path.startswith(setup["folder"]) or not os.path.isabs(path):
            path = os.path.realpath(path)
        return path if path.startswith(setup["root"] + os.sep) else None

    def get_project_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if not (path := in_project(loader.path)):
            return get_code(loader, name)
        before_load()
        with _caching_bytecode():
            is_plain = type(loader).source_to_code is compile_source
            return own_code(path, is_plain) or get_code(loader, name)

    def is_test_code(self: object, name: str, file: str, state: object) -> bool:
        path = in_project(file)
        return bool(path and path not in sources and should_rewrite(self, name, file, state))

    def run_test_code(self: object, module: ModuleType) -> None:
        before_load()
        with _caching_bytecode():
            run_rewritten(self, module)

    SourceFileLoader.get_code = get_project_code  # type: ignore[assignment,method-assign]
    # Plain assertions would be quicker, but pytest's keep their operands alive, and that shows:
    # without it, `hash(A()) == hash(A())` holds for two objects at one address.
    hook._should_rewrite, hook.exec_module = is_test_code, run_test_code
    # Nobody reads why an assertion has failed.
    vars(rewrite).update(_saferepr=lambda _: "", _call_reprcompare=lambda *_: "")
