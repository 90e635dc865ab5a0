"""Compiles a mutant, as far as possible by compiling only the function that it changes."""

from __future__ import annotations
import __future__

import ast
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from keyword import iskeyword
from types import CodeType
from typing import Any, NamedTuple

from sabot_agent.marks import Marks, with_twins
from sabot_agent.outline import (
    FILE_SHIFT,
    FIRST_SIGNATURE_SITE,
    SPAWNING_SITE,
    Definition,
    Function,
    Outline,
    all_code,
    first_line,
    nested_code,
    quiet_compiler,
    read_source,
)
from sabot_agent.steps import count_steps_in, statements_in

FUTURE_FLAGS = __future__.annotations.compiler_flag
# An edit that leaves one of these may have regrouped the expression around it.
LOOSE = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.Tuple, ast.NamedExpr, ast.Yield, ast.YieldFrom)
FIRST_WORD = re.compile(rb"\w+")
MOST_USES = 50


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes


class Default(NamedTuple):
    """A constant default value that gives way to another."""

    code: CodeType
    place: int | str  # among the positional defaults, or the name of a keyword-only parameter
    old: object
    new: object


@dataclass
class Patch:
    """What a mutant does to one file."""

    file: File
    # A test that runs none of `sites` cannot notice it; `own_sites` are where its edits lie.
    sites: list[int]
    own_sites: list[int]
    edits: list[Edit]
    # With neither of these, it takes the whole module and a fresh load.
    replaced: list[tuple[CodeType, CodeType | None]] = field(default_factory=list)
    default: Default | None = None
    module: CodeType | None = None
    # Where a constant is used, or a decorated function runs: the likeliest killers go there.
    near_sites: list[int] = field(default_factory=list)

    def module_code(self) -> CodeType:
        if not self.replaced:
            return self.file.marked(self.module or self.file.compile_edited(self.edits))
        old, new = self.replaced[0]
        return _spliced(self.file.code, old, new)


class File:
    """Raises SyntaxError, here or in patch(), for what Python does not compile."""

    def __init__(self, number: int, path: str, original_path: str, marks: Marks | None) -> None:
        self.number = number
        self.path = path
        self._text = read_source(original_path)
        self._marks = marks
        self.code = marks.code_of(number, path) if marks else self._compile(self._text)
        self._code_by_place = {(c.co_firstlineno, c.co_name): c for c in all_code(self.code)}
        outline = Outline(self._text)
        outline.walk(ast.parse(self._text.decode()))
        self._sites = sorted((site.start, -site.end, n) for n, site in enumerate(outline.sites))
        self._statements = {
            n: site.start for n, site in enumerate(outline.sites) if site.is_statement
        }
        self._functions = outline.functions

    def patch(self, edits: list[Edit], exact_lines: bool) -> Patch:
        """With `exact_lines`, code below the edits gets the line numbers of the edited file."""
        own = [self._site_of(edit) for edit in edits]
        function = self._function_around(edits)
        moves_lines = any(
            edit.text.count(b"\n") != self._text.count(b"\n", edit.start, edit.end)
            for edit in edits
        )
        if function and not (exact_lines and moves_lines):
            is_in_body = edits[0].start >= function.body_start
            compile_part = self._patch_body if is_in_body else self._patch_default
            with suppress(SyntaxError):
                if patch := compile_part(function, edits, own):
                    return patch
        where = [self._site_at(function.start, function.end)] if function else own
        patch = Patch(self, where, own, edits, module=self.compile_edited(edits))
        if not function:
            patch.near_sites = self._uses_of_assigned_name(edits[0])
        elif edits[0].start < function.body_start:
            patch.near_sites = [self._site_at(function.body_start, function.end)]
        return patch

    @cached_property
    def _twins(self) -> dict[CodeType, CodeType]:
        with quiet_compiler():
            return dict(zip(all_code(self._compile(self._text)), all_code(self.code), strict=True))

    def prepare_for_forks(self) -> None:
        """Or each of them would compile the unedited file."""
        if self._marks:
            self._twins  # noqa: B018

    def marked(self, module: CodeType) -> CodeType:
        """Gives an edited module the marks of the functions that are as they were."""
        if not self._marks:
            return module
        marked = with_twins(module, self._twins)
        kept = set(all_code(marked))
        for function in self._functions:
            if self._code_by_place.get((function.line, function.name)) not in kept:
                self._marks.overlook(self._bodies_in(function))
        return marked

    def _bodies_in(self, function: Function) -> range:
        assert self._marks
        return self._marks.bodies.within(self.number, function.start, function.end)

    def unmarked_by(self, patch: Patch) -> range:
        """A function that is compiled by itself has no marks."""
        function = self._function_around(patch.edits)
        return self._bodies_in(function) if function and self._marks else range(0)

    def _uses_of_assigned_name(self, edit: Edit) -> list[int]:
        site = self._site_at(edit.start, edit.end) & (1 << FILE_SHIFT) - 1
        name = FIRST_WORD.match(self._text, self._statements.get(site, 0))
        if not name or iskeyword(name[0].decode()):
            return []
        uses = islice(re.finditer(rb"\b%s\b" % name[0], self._text), MOST_USES)
        return [self._site_at(*use.span()) for use in uses]

    def compile_edited(self, edits: list[Edit]) -> CodeType:
        with quiet_compiler():
            return self._compile(_edited(self._text, 0, len(self._text), edits))

    def _patch_default(self, function: Function, edits: list[Edit], own: list[int]) -> Patch | None:
        code = self._code_by_place.get((function.line, function.name))
        old = _parse(function, self._text[function.start : function.end])
        new = _parse(function, _edited(self._text, function.start, function.end, edits))
        change = _changed_default(old, new) if old and new else None
        if not code or not change:
            return None
        first = self.number << FILE_SHIFT
        signature = first + FIRST_SIGNATURE_SITE + self._functions.index(function)
        entry = self._site_at(function.body_start, function.end)
        sites = [entry, signature, SPAWNING_SITE]
        return Patch(self, sites, own, edits, default=Default(code, *change))

    def _patch_body(self, function: Function, edits: list[Edit], own: list[int]) -> Patch | None:
        replaced = self._compile_function(function, edits)
        if not replaced:
            return None
        sites = own
        if any(new and new.co_flags != old.co_flags for old, new in replaced):
            # No longer a generator: that shows even where its body never ran.
            sites = [self._site_at(function.body_start - 1, function.end)]
        elif any(new and _locals(new) != _locals(old) for old, new in replaced):
            sites = [self._site_at(function.body_start, function.end)]
        return Patch(self, sites, own, edits, replaced)

    def _compile(self, text: bytes) -> CodeType:
        return compile(text.decode(), self.path, "exec", dont_inherit=True)

    def _site_at(self, start: int, end: int, edit: Edit | None = None) -> int:
        """The innermost site around a range; the file's first, if there is none."""
        for index in reversed(range(bisect_right(self._sites, (start, 0, 0)))):
            site_start, negated_end, number = self._sites[index]
            if end <= -negated_end and (
                number in self._statements
                or (
                    edit
                    and _stays_one_operand(_edited(self._text, site_start, -negated_end, [edit]))
                )
            ):
                return self.number << FILE_SHIFT | number
        return self.number << FILE_SHIFT

    def _site_of(self, edit: Edit) -> int:
        return self._site_at(edit.start, edit.end, edit)

    def _function_around(self, edits: list[Edit]) -> Function | None:
        index = bisect_right(self._functions, edits[0].start, key=lambda function: function.start)
        function = self._functions[index - 1] if index else None
        return function if function and edits[-1].end <= function.end else None

    def _compile_function(
        self, function: Function, edits: list[Edit]
    ) -> list[tuple[CodeType, CodeType | None]]:
        """Old and new code, the function's own first; nothing if it takes the whole module."""
        old = self._code_by_place.get((function.line, function.name))
        node = _parse(function, _edited(self._text, function.start, function.end, edits))
        if not node or not old:
            return []
        self._keep_free_variables(node)
        count_steps_in(node)
        flags = self.code.co_flags & FUTURE_FLAGS
        module = compile(_in_classes(node, function), self.path, "exec", flags, True)
        place = (old.co_firstlineno, old.co_name)
        new = next((c for c in all_code(module) if (c.co_firstlineno, c.co_name) == place), None)
        return _paired(old, new) if new and new.co_freevars == old.co_freevars else []

    def _keep_free_variables(self, tree: ast.AST) -> None:
        """A function object takes only code with as many free variables as it has cells."""
        for node in list(statements_in(tree)):
            if isinstance(node, Definition):
                old = self._code_by_place.get((first_line(node), node.name))
                if old and old.co_freevars:
                    (mention,) = ast.parse(f"if 0: {', '.join(old.co_freevars)}").body
                    node.body.append(ast.increment_lineno(mention, (node.end_lineno or 1) - 1))


def _edited(text: bytes, start: int, end: int, edits: list[Edit]) -> bytes:
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return b"".join([*parts, text[start:end]])


def _stays_one_operand(text: bytes) -> bool:
    try:
        return not isinstance(ast.parse(b"(" + text + b"\n)", mode="eval").body, LOOSE)
    except SyntaxError:
        return False


def _parse(function: Function, text: bytes) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    is_indented = text[:1].isspace()
    opening = "\n" * (function.line - 1 - is_indented) + "if 1:\n" * is_indented
    block = ast.parse(opening + text.decode()).body
    if len(block) == 1 and isinstance(block[0], ast.If):
        block = block[0].body
    return block[0] if len(block) == 1 and isinstance(block[0], Definition) else None


def _take_constant_defaults(node: ast.arguments) -> dict[int | str, object]:
    """Leaves None in their places."""
    constants: dict[int | str, object] = {}
    places: list[tuple[int | str, list[Any], int]] = [
        *((index, node.defaults, index) for index in range(len(node.defaults))),
        *((each.arg, node.kw_defaults, index) for index, each in enumerate(node.kwonlyargs)),
    ]
    for place, defaults, index in places:
        # What can be hashed cannot be changed, by a test or while loading.
        with suppress(ValueError, TypeError):
            hash(value := ast.literal_eval(defaults[index]))
            constants[place], defaults[index] = value, ast.Constant(None)
    return constants


def _changed_default(old: Any, new: Any) -> tuple[int | str, object, object] | None:
    before, after = _take_constant_defaults(old.args), _take_constant_defaults(new.args)
    changed = [place for place in before if repr(before[place]) != repr(after.get(place))]
    if len(changed) != 1 or before.keys() != after.keys() or ast.dump(old) != ast.dump(new):
        return None
    return changed[0], before[changed[0]], after[changed[0]]


def _in_classes(node: ast.stmt, function: Function) -> ast.Module:
    """They give it its qualified name, its private names and its `super()`."""
    for name in reversed(function.classes):
        (owner,) = ast.parse(f"class {name}: pass").body
        assert isinstance(owner, ast.ClassDef)
        owner.body, node = [node], owner
    return ast.Module([node], [])


def _locals(code: CodeType) -> set[str]:
    return {*code.co_varnames, *code.co_cellvars}


def _paired(old: CodeType, new: CodeType | None) -> list[tuple[CodeType, CodeType | None]]:
    """Each code object in `old` with its heir in `new`, or with None where that is not clear."""
    olds, news = nested_code(old), nested_code(new) if new else []
    are_alike = [code.co_name for code in olds] == [code.co_name for code in news]
    pairs = [(old, new)]
    for index, nested in enumerate(olds):
        pairs += _paired(nested, news[index] if are_alike else None)
    return pairs


def _spliced(code: CodeType, old: CodeType, new: CodeType | None) -> CodeType:
    if code is old and new:
        return new
    if code.co_firstlineno > old.co_firstlineno or not nested_code(code):
        return code
    constants = [_spliced(c, old, new) if type(c) is CodeType else c for c in code.co_consts]
    return code.replace(co_consts=tuple(constants))
