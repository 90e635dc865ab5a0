"""Each language's sample gives exactly its listed mutants, and its example runs end to end.

To list a sample's mutants anew: SABOT_UPDATE=1 scripts/test tests/test_languages.py
"""

import json
import os
import shutil

import pytest

from conftest import REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")

SAMPLES = REPOSITORY / "tests/samples"
LIGHT = ["javascript", "typescript", "c", "cpp"]
HEAVY = ["java", "kotlin", "go", "rust", "csharp", "ruby", "zig", "php", "lua"]
# A language that extends another gets that one's sample too, under a name of its own.
BORROWED = {"sample.tsx": "sample.js", "sample.cc": "sample.c"}
NAMES = sorted([*(path.name for path in SAMPLES.glob("?ample.*")), *BORROWED])
TEXT = "--config.lang.text.include=**/*.txt"
ACROSS = "paired-guard,shared-constant"


def sample(name):
    return (SAMPLES / BORROWED.get(name, name)).read_bytes()


def listing(mutant):
    edits = (
        f"{json.dumps(e['original'])} -> {json.dumps(e['replacement'])}" for e in mutant["edits"]
    )
    ignored = f" ({mutant['reason']})" if mutant["status"] == "ignored" else ""
    return f"{mutant['line']}:{mutant['column']} {mutant['operator']}{ignored} {', '.join(edits)}\n"


@pytest.mark.parametrize("name", NAMES)
def test_sample(project, name):
    project.write({name: sample(name)})
    flags = [TEXT] if name.endswith(".txt") else []
    result = project.sabot("show", "mutations", "--format", "json", *flags)
    mutants = json.loads(result.stdout)
    listed = SAMPLES / "mutants" / f"{name}.txt"
    if os.environ.get("SABOT_UPDATE"):
        listed.write_text("".join(map(listing, mutants)))
    assert "".join(map(listing, mutants)) == listed.read_text()
    assert len({each["id"] for each in mutants}) == len(mutants)
    assert not result.stderr


@pytest.mark.parametrize("name", [name for name in NAMES if name not in BORROWED])
def test_a_sample_has_every_operator_and_the_manual_too(project, name):
    names = [name, *{"sample.ts": ["sample.tsx"], "sample.cpp": ["sample.cc"]}.get(name, [])]
    flags = [TEXT] if name.endswith(".txt") else []
    used = set()
    # One operator needs a second file.
    for folder in ("first", "second"):
        project.write({f"{folder}/{each}": sample(each) for each in names})
        mutants = project.json("show", "mutations", *flags)
        used |= {each["operator"] for each in mutants}
    operators = project.json("show", "operators", mutants[0]["language"], *flags)
    manual = (REPOSITORY / "docs/operators.md").read_text()
    assert {each["name"] for each in operators} == used
    assert [each for each in used if f"| `{each}` |" not in manual] == []


@pytest.mark.parametrize(
    "language", [*LIGHT, *(pytest.param(each, marks=pytest.mark.toolchains) for each in HEAVY)]
)
def test_example(project, language):
    shutil.copytree(REPOSITORY / f"examples/{language}-age", project.root, dirs_exist_ok=True)
    if language == "typescript":
        project.tool("npm", "install", "--silent", "--no-audit", "--no-package-lock")
    project.sabot("run", "--operator", "comparison-boundary,comparison-negation")
    found = [
        (m["language"], m["edits"][0]["replacement"], m["status"])
        for m in project.manifest["mutants"]
    ]
    assert found == [(language, ">", "survived"), (language, "<", "killed")]


def test_several_languages_are_one_run(project):
    for folder, example in (("web", "javascript-age"), ("native", "c-age")):
        shutil.copytree(REPOSITORY / "examples" / example, project.root / folder)
    project.copy("plain").write({"static.rb": "x = 1\n"})
    result = project.sabot("run", "--category", "boundary", "--operator", "comparison-boundary")
    assert "Tests: npm test, in web" in result.stderr
    assert "Tests: make test, in native" in result.stderr
    assert "no tests were found, such as static.rb" in result.stderr
    runners = {each["language"]: each["runner"] for each in project.manifest["mutants"]}
    assert runners == {"python": "pytest", "c": "cc", "javascript": "node"}
    assert project.manifest["summary"]["survived"] == 3
    assert project.json("verify")["checked"] == 3


def test_a_suite_has_commands_of_its_own(project):
    shutil.copytree(REPOSITORY / "examples/javascript-age", project.root / "web")
    settings = "[suite.web]\nfolder = 'web'\ntest_command = 'node test/age.test.js'\n"
    project.copy("plain").write({"sabot.toml": settings})
    log = project.sabot("run", "--operator", "comparison-negation").stderr
    assert "Tests: node test/age.test.js, in web" in log
    assert project.manifest["summary"]["killed"] == 2
    assert project.json("verify")["disagreements"] == 0


def test_what_does_not_compile_is_invalid(project):
    shutil.copytree(REPOSITORY / "examples/c-age", project.root, dirs_exist_ok=True)
    project.write({"age.c": "int is_adult(int a) { return a >= 18 && &a - &a == 0; }"})
    project.sabot("run", "--operator", "arithmetic-operator", "--test-command", "make test")
    assert project.manifest["mutants"][-1]["status"] == "invalid"


def test_a_makefile_that_tests_by_default(project):
    project.write({
        "CMakeLists.txt": "add_library(age age.c)",
        "Makefile": b"test: age.c\n\tcc -std=c89 -pedantic-errors age.c && ./a.out\n",
        "age.c": "int age = 19;\nint main(void) { return age <= 18; }\n",
    }).sabot("run", "--operator", "comparison-boundary,comparison-negation")  # fmt: skip
    assert [each["status"] for each in project.manifest["mutants"]] == ["survived", "killed"]


def test_a_syntax_error_in_a_script_is_invalid(project):
    project.write({
        "a.js": "switch (1) { case 1: if (true) break; }\n",
    }).sabot("run", "--operator", "loop-control", "--test-command", "node a.js")  # fmt: skip
    assert [each["status"] for each in project.manifest["mutants"]] == ["invalid"]


def test_tests_and_generated_and_vendored_code_are_left_alone(project):
    others = ["a_test.go", "vendor/v.go", "a.pb.go", "a.spec.ts", "a.d.ts", "dist/a.js"]
    others += ["src/test/java/A.java", "tests/a.rs", "build.rs", "a_spec.rb", "ATest.php"]
    others += ["src/test/resources/src/main/B.java", "xmltest.c", "bench.js", "src/testing/a.ts"]
    others += ["runtests.c", "integrationtests.c"]
    sources = ["a.go", "src/main/java/test/ATest.java", "a.h", "contests.c", "latest.c"]
    project.write(dict.fromkeys([*others, *sources], ""))
    project.write({"b.go": "// Code generated by x. DO NOT EDIT.\npackage b\n"})
    languages = ["go", "ts", "js", "java", "rust", "ruby", "php", "c"]
    assert [path for each in languages for path in project.json("show", "files", each)] == sources
    assert project.write({"a.cpp": ""}).json("show", "files", "cpp") == ["a.cpp", "a.h"]


def test_mutants_that_span_files(project):
    project.write({
        "a.py": "import b\nLIMIT = 5\ndef outer(x):\n if x < 0:\n  return\n b.inner(x)",
        "b.py": "LIMIT = 5\ndef inner(x):\n    if x < 0:\n        raise KeyError\n",
    })  # fmt: skip
    mutants = project.json("show", "mutations", "--operator", ACROSS)
    edits = [[(e["file"], e["replacement"]) for e in each["edits"]] for each in mutants]
    assert edits == [[("a.py", "6"), ("b.py", "6")], [("a.py", "False"), ("b.py", "False")]]
    project.write(
        {"test_a.py": "import a, b\ndef test():\n a.outer(-1)\n assert a.LIMIT == b.LIMIT"}
    )
    project.sabot("run", "--operator", ACROSS)
    assert [each["status"] for each in project.manifest["mutants"]] == ["survived", "survived"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_sources_as_people_save_them(project, encoding, newline):
    data = f"/* é */{newline}int f(int a) {{ /* é */ return a < 1; }}".encode(encoding)
    (mutant,) = project.write({"a.c": data}).json(
        "show", "mutations", "--operator", "comparison-boundary"
    )
    assert (mutant["line"], mutant["column"], mutant["edits"][0]["start"]) == (
        2,
        33,
        data.index(b"<"),
    )
