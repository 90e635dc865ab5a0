"""The sites of a source file, which are the pieces of it that run or not as a whole."""

from __future__ import annotations

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from types import CodeType
from typing import NamedTuple

Definition = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
# Only a type checker reads these, and `from __future__ import annotations` keeps their text.
NOT_RUN = frozenset(("annotation", "returns", "type_params", "ctx", "op", "ops"))

# A site's number is its file's, shifted by this, plus its own.
FILE_SHIFT = 24
# Two kinds of site are no code: the look at a function's defaults, whose own number is this plus
# the function's; and the start of a process, which might take such a look unseen.
FIRST_SIGNATURE_SITE = 1 << 23
SPAWNING_SITE = FIRST_SIGNATURE_SITE - 1


class Site(NamedTuple):
    """Offsets count UTF-8 bytes. A statement's site reaches to the end of its block, since what
    follows it runs only after it."""

    start: int
    end: int
    is_statement: bool


class Function(NamedTuple):
    """A `def` that lies in no other."""

    name: str
    classes: tuple[str, ...]
    line: int
    start: int
    body_start: int
    end: int


@contextmanager
def quiet_compiler() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def read_source(path: str) -> bytes:
    """As UTF-8, with its line endings as they are."""
    with open(path, "rb") as file:
        data = file.read()
    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    return data.decode(encoding).encode()


def first_line(node: ast.stmt) -> int:
    decorators = getattr(node, "decorator_list", None)
    return decorators[0].lineno if decorators else node.lineno


def preamble_length(owner: ast.AST, block: list[ast.stmt]) -> int:
    """How many statements must stay first: a docstring, and imports from `__future__`."""
    has_docstring = isinstance(owner, (ast.Module, ast.ClassDef, *Definition)) and (
        ast.get_docstring(owner, clean=False) is not None
    )
    length = int(has_docstring)
    while length < len(block) and getattr(block[length], "module", None) == "__future__":
        length += 1
    return length


def nested_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if type(constant) is CodeType]


def all_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for nested in nested_code(code):
        yield from all_code(nested)


class Outline:
    """Finds the sites, outer ones first. A subclass may put probes at them on the way."""

    def __init__(self, text: bytes) -> None:
        self.sites: list[Site] = []
        self.functions: list[Function] = []
        self._line_starts = [0, 0, *accumulate(map(len, text.splitlines(keepends=True)))]

    def at_statement(self, site: int, statement: ast.stmt) -> list[ast.stmt]:
        return [statement]

    def at_expression(self, site: int, expression: ast.expr) -> ast.expr:
        return expression

    def start(self, node: ast.stmt | ast.expr) -> int:
        if isinstance(node, ast.stmt) and getattr(node, "decorator_list", None):
            return self._line_starts[first_line(node)]
        return self._line_starts[node.lineno] + node.col_offset

    def end(self, node: ast.stmt | ast.expr) -> int:
        return self._line_starts[node.end_lineno or 0] + (node.end_col_offset or 0)

    def walk(self, node: ast.AST, classes: tuple[str, ...] | None = ()) -> None:
        """`classes` are those around the node, or None inside a function."""
        if isinstance(node, Definition):
            if classes is not None:
                self._add_function(node, classes)
            classes = None
        elif isinstance(node, ast.ClassDef) and classes is not None:
            classes = (*classes, node.name)
        for field in node._fields:
            value = getattr(node, field, None)
            if field in NOT_RUN or not value:
                continue
            if isinstance(value, ast.expr) and _is_conditional(node, field, 0):
                setattr(node, field, self._expression(value))
            elif isinstance(value, ast.AST):
                self.walk(value, classes)
            elif isinstance(value, list) and isinstance(value[0], ast.stmt):
                self._block(node, field, classes)
            elif isinstance(value, list):
                self._list(node, field, classes)

    def _list(self, owner: ast.AST, field: str, classes: tuple[str, ...] | None) -> None:
        items = getattr(owner, field)
        for index, item in enumerate(items):
            if isinstance(item, ast.expr) and _is_conditional(owner, field, index):
                items[index] = self._expression(item)
            elif isinstance(item, ast.AST):
                self.walk(item, classes)

    def _expression(self, expression: ast.expr) -> ast.expr:
        site = len(self.sites)
        self.sites.append(Site(self.start(expression), self.end(expression), False))
        self.walk(expression, None)
        return self.at_expression(site, expression)

    def _block(self, owner: ast.AST, field: str, classes: tuple[str, ...] | None) -> None:
        block: list[ast.stmt] = getattr(owner, field)
        end = self.end(block[-1])
        result = block[: preamble_length(owner, block)]
        for statement in block[len(result) :]:
            site = len(self.sites)
            self.sites.append(Site(self.start(statement), end, True))
            self.walk(statement, classes)
            result += self.at_statement(site, statement)
        setattr(owner, field, result)

    def _add_function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, classes: tuple[str, ...]
    ) -> None:
        body = node.body[preamble_length(node, node.body) :]
        if body:
            line = first_line(node)
            start, end = self._line_starts[line], self.end(node)
            self.functions.append(
                Function(node.name, classes, line, start, self.start(body[0]), end)
            )


def _is_conditional(owner: ast.AST, field: str, index: int) -> bool:
    """Whether a part of an expression may stay unevaluated when the expression is evaluated."""
    if isinstance(owner, ast.BoolOp):
        return index > 0
    if isinstance(owner, (ast.IfExp, ast.Lambda)):
        return field in ("body", "orelse")
    if isinstance(owner, COMPREHENSIONS):
        return not isinstance(getattr(owner, field), ast.Starred)
    return field in ("ifs", "msg")
