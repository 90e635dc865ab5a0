"""Each operator's mutants are run, and give the results that its name promises."""

import pytest

# operator: the body of f(a, b), its arguments, and the result of each mutant
CASES = {
    "comparison-boundary": ("return a < b, a >= b", (1, 1), [(True, True), (False, False)]),
    "comparison-negation": ("return a == b, a in [b]", (1, 1), [(False, True), (True, False)]),
    "logical-operator": ("return a and b, any([a, b])", (1, 0), [(1, True), (0, False)]),
    "negation-removal": ("return not a", (1, 0), [1]),
    "guard-removal": ("if a:\n  raise KeyError\nassert b\nreturn 5", (1, 1), [5, KeyError]),
    "condition": ("return 5 if a else 6", (1, 0), [5, 6]),
    "arithmetic-operator": ("return a * b + min(a, b)", (6, 2), [5, 10, 18]),
    "bitwise-operator": ("return a & b, a << b", (6, 2), [(6, 24), (2, 1)]),
    "unary-operator": ("return -a, ~b", (6, 2), [(6, -3), (-6, 2)]),
    "compound-assignment": ("a += b\nreturn a", (6, 2), [2, 4]),
    "assignment-value": ("c = a\nd = None\nreturn c, d", (6, 2), [(None, None), (6, "")]),
    "boolean": ("return True", (0, 0), [False]),
    "number": ("return 0x1_0 + 0.5", (0, 0), [17.5, 15.5, 17.5, 15.5]),
    "string": ("return f'{a}', b''", (6, 2), [("", b""), ("6", b"sabot")]),
    "collection": ("return [a], {a: b}", (6, 2), [([], {6: 2}), ([6], {})]),
    "slice": ("return 'abcd'[a:b]", (1, 3), ["abc", "bcd"]),
    "return-value": ("return a", (6, 2), [None]),
    "argument-value": ("return str(a)", (6, 2), ["None"]),
    "argument-removal": ("return dict(x=a, y=b)", (6, 2), [{"y": 2}, {"x": 6}]),
    "method": ("return a.startswith(b)", ("ab", "a"), [False]),
    "call-removal": ("c = []\nc.append(a)\nreturn c", (6, 2), [[]]),
    "statement-removal": ("c = {}\nc[a] = b\nreturn c", (6, 2), [{}]),
    "exception-dropped": ("raise KeyError", (6, 2), [None]),
    "exception-swallowed": ("try:\n  a / b\nexcept Exception:\n  return 5", (6, 0), [None]),
    "exception-unhandled": ("try:\n  a[b]\nexcept Exception:\n  return 5", ({}, 0), [KeyError]),
    "loop-control": ("for c in a:\n  break\nreturn c", ([1, 2], 0), [2]),
    "regex": ("import re\nreturn bool(re.search('^b+$', a))", ("ab", 0), [True, False, False]),
    "arm-removal": ("match a:\n  case 1:\n    return 5", (1, 0), [None]),
    "escaping-removal": ("import html\nreturn html.escape(a)", ("<", 0), ["<"]),
    "lock-removal": ("lock = a\nwith lock:\n  return b", (None, 5), [5]),
    "body-removal": ("'Doc.'\nc = a\nreturn c", (6, 2), [None]),
}


def result_of(source, arguments):
    names = {}
    exec(source, names)
    try:
        return names["f"](*arguments)
    except KeyError:
        return KeyError


@pytest.mark.parametrize("operator", CASES)
def test_operator(project, operator):
    body, arguments, results = CASES[operator]
    source = "def f(a, b):\n" + "".join(f"  {line}\n" for line in body.split("\n"))
    mutants = project.write({"f.py": source}).json(
        "show", "mutations", f"--config.operators={operator}"
    )
    edited = [
        source[: edit["start"]] + edit["replacement"] + source[edit["end"] :]
        for (edit,) in (mutant["edits"] for mutant in mutants)
    ]
    assert [result_of(text, arguments) for text in edited] == results


def test_what_is_never_mutated(project):
    source = '''
        """A docstring."""
        from typing import TYPE_CHECKING, Literal, TypeVar, overload
        __all__ = ["f"]
        __version__ = "1.0"
        T = TypeVar("T")
        if TYPE_CHECKING:
            LIMIT = 1
        size: Literal[1, "a"]
        @overload
        def f(a: "int" = 1) -> tuple[1, 2]: ...
        def g(a: Literal[True]) -> "list[int]":
            """Another."""
        g.__doc__ = "A third."
    '''
    assert project.write({"f.py": source}).json("show", "mutations") == []
