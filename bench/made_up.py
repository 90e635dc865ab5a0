"""Projects of any size for each runner: many small functions, and one test for each."""

import json
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

FUNCTIONS_IN_A_FILE = 50


@dataclass(frozen=True)
class Layout:
    """A kind of file. `$m` is its number, `$f` a function's, and `$all` what `each` gives."""

    path: str
    each: str
    whole: str = "$all"


@dataclass(frozen=True)
class Kind:
    source: Layout
    tests: Layout
    comment: str = "//"
    # Here `$all` is a line for each file: `path` and `each` are formed from its number.
    others: tuple[Layout, ...] = ()
    fixed: Mapping[str, str] = field(default_factory=dict)
    set_up: tuple[tuple[str, ...], ...] = ()


def node_kind(command: str, imports: str, *packages: str) -> Kind:
    is_module = command.startswith("vitest")
    source = "function f$f(a, b) {\n  return a > b ? a - b : b;\n}\n"
    return Kind(
        Layout("src/m$m.js", f"export {source}" if is_module else f"exports.f$f = {source}"),
        Layout(
            "test/m$m.test.js",
            'it("f$f", () => assert.deepEqual([m.f$f(5, 3), m.f$f(1, 3)], [2, 3]));\n',
            f"{imports}\n$all",
        ),
        fixed={"package.json": json.dumps({"scripts": {"test": command}})},
        set_up=(("npm", "install", "--save-dev", *packages),) if packages else (),
    )


REQUIRES = 'const assert = require("node:assert"), m = require("../src/m$m.js");'
IMPORTS = 'import assert from "node:assert";\nimport * as m from "../src/m$m.js";'
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>made.up</groupId><artifactId>made-up</artifactId><version>1</version>
<properties><maven.compiler.release>25</maven.compiler.release></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId>
<artifactId>junit-jupiter</artifactId><version>6.0.1</version><scope>test</scope>
</dependency></dependencies></project>
"""
CMAKE = """cmake_minimum_required(VERSION 4.4)
project(made_up C)
enable_testing()
$all"""

KINDS = {
    "pytest": Kind(
        Layout("made_up/m$m.py", "def f$f(a, b):\n    return a - b if a > b else b\n"),
        Layout(
            "tests/test_m$m.py",
            "def test_f$f():\n    assert (m.f$f(5, 3), m.f$f(1, 3)) == (2, 3)\n"
            "    assert $f % 5 == 0 or m.f$f(3, 3) == 3\n",
            "from made_up import m$m as m\n$all",
        ),
        comment="#",
        fixed={
            "made_up/__init__.py": "",
            "pyproject.toml": '[tool.pytest]\npythonpath = ["."]\n',
        },
        set_up=(("python3", "-m", "venv", ".venv"), (".venv/bin/pip", "install", "pytest")),
    ),
    "vitest": node_kind("vitest run", f'{IMPORTS}\nimport {{ it }} from "vitest";', "vitest"),
    "jest": node_kind("jest", REQUIRES, "jest"),
    "mocha": node_kind("mocha", REQUIRES, "mocha"),
    "node": node_kind("node --test", f'{REQUIRES}\nconst {{ it }} = require("node:test");'),
    "junit": Kind(
        Layout(
            "src/main/java/M$m.java",
            "static int f$f(int a, int b) {\n  return a > b ? a - b : b;\n}\n",
            "class M$m {\n$all}\n",
        ),
        Layout(
            "src/test/java/M${m}Test.java",
            "@Test void f$f() { assertEquals(23, M$m.f$f(5, 3) * 10 + M$m.f$f(1, 3)); }\n",
            "import static org.junit.jupiter.api.Assertions.*;\n"
            "import org.junit.jupiter.api.Test;\nclass M${m}Test {\n$all}\n",
        ),
        fixed={"pom.xml": POM},
    ),
    "go": Kind(
        Layout(
            "m$m/m.go",
            "func F$f(a, b int) int {\n\tif a > b {\n\t\treturn a - b\n\t}\n\treturn b\n}\n",
            "package m$m\n$all",
        ),
        Layout(
            "m$m/m_test.go",
            "func TestF$f(t *testing.T) { if F$f(5, 3) != 2 || F$f(1, 3) != 3 { t.Fail() } }\n",
            'package m$m\nimport "testing"\n$all',
        ),
        fixed={"go.mod": "module made.up\ngo 1.27\n"},
    ),
    "cargo": Kind(
        Layout(
            "src/m$m.rs",
            "pub fn f$f(a: i32, b: i32) -> i32 {\n    if a > b { a - b } else { b }\n}\n",
        ),
        Layout(
            "tests/all/m$m.rs",
            "#[test] fn of_$f() { assert_eq!((f$f(5, 3), f$f(1, 3)), (2, 3)); }\n",
            "use made_up::m$m::*;\n$all",
        ),
        others=(Layout("src/lib.rs", "pub mod m$m;\n"), Layout("tests/all/main.rs", "mod m$m;\n")),
        fixed={"Cargo.toml": '[package]\nname = "made_up"\nversion = "0.1.0"\nedition = "2024"\n'},
    ),
    "cc": Kind(
        Layout("src/m$m.c", "int f$f(int a, int b) {\n  return a > b ? a - b : b;\n}\n"),
        Layout(
            "tests/m$m.c",
            "int f$f(int, int);\nif (f$f(5, 3) != 2 || f$f(1, 3) != 3) return 1;\n",
            "int main(void) {\n$all}\n",
        ),
        others=(
            Layout(
                "CMakeLists.txt",
                "add_executable(m$m src/m$m.c tests/m$m.c)\nadd_test(NAME m$m COMMAND m$m)\n",
                CMAKE,
            ),
        ),
    ),
    # Its tests never run, so that the time is sabot's own, and that of starting one `grep`.
    "command": Kind(
        Layout("src/m$m.lua", "function f$f(a, b)\n  return a > b and a - b or b\nend\n"),
        Layout("spec/m${m}_spec.lua", "assert(f$f(5, 3) == 2)\n"),
        comment="--",
        fixed={"sabot.toml": 'test_command = "grep -q function src/m0.lua"'},
    ),
}


def make(kind: Kind, folder: Path, functions: int, lines_each: int) -> None:
    """Comments fill each function up to about `lines_each` lines."""
    files = dict(kind.fixed) | {".gitignore": ".venv\nnode_modules\ntarget\n"}
    numbers = range(functions // FUNCTIONS_IN_A_FILE)
    filling = f"{kind.comment} Some words about the function that follows.\n" * (
        lines_each - kind.source.each.count("\n")
    )
    for m in numbers:
        own = range(m * FUNCTIONS_IN_A_FILE, (m + 1) * FUNCTIONS_IN_A_FILE)
        for layout, lead in ((kind.source, filling), (kind.tests, "")):
            pieces = "".join(lead + Template(layout.each).substitute(m=m, f=f) for f in own)
            path = Template(layout.path).substitute(m=m)
            files[path] = Template(layout.whole).substitute(m=m, all=pieces)
    for layout in kind.others:
        pieces = "".join(Template(layout.each).substitute(m=m) for m in numbers)
        files[layout.path] = Template(layout.whole).substitute(all=pieces)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    git = ("git", "-c", "user.name=sabot", "-c", "user.email=")
    for command in (*kind.set_up, (*git, "init"), (*git, "add", "."), (*git, "commit", "-m.")):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
