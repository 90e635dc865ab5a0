"""Ends endless loops by counting: one step for each round of a loop, and for each call."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from typing import Any

from sabot_agent.outline import Definition, preamble_length

# A builtin, so that no module gains a name.
STEP = "_sabot_step"
COUNTED = (ast.For, ast.AsyncFor, ast.While, *Definition)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def position_of(node: ast.stmt | ast.expr) -> dict[str, Any]:
    line, column = node.lineno, node.col_offset
    return {"lineno": line, "col_offset": column, "end_lineno": line, "end_col_offset": column}


def statements_in(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for field in BLOCKS:
        for child in getattr(node, field, ()):
            yield from statements_in(child)


def count_steps_in(tree: ast.AST) -> None:
    for node in list(statements_in(tree)):
        if isinstance(node, COUNTED):
            index = preamble_length(node, node.body)
            at = position_of(node.body[min(index, len(node.body) - 1)])
            call = ast.Call(ast.Name(STEP, ast.Load(), **at), [], [], **at)
            node.body.insert(index, ast.Expr(call, **at))


def allow_steps(count: int, when_spent: Callable[[], object]) -> None:
    # All in C until the steps are spent: it adds no frame, and takes some 30 ns.
    setattr(builtins, STEP, chain(repeat(None, count), iter(when_spent, object())).__next__)


def allow_any_steps() -> None:
    setattr(builtins, STEP, repeat(None).__next__)
