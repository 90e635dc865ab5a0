"""Filters, samples and rankings: which mutants are made, run and shown."""

import json
from collections import Counter

import pytest

from conftest import TOOLS

pytestmark = pytest.mark.usefixtures("one_core")


def reasons(project, *flags):
    mutants = project.json("show", "mutations", *flags)
    return [(each["line"], each["reason"]) for each in mutants]


def test_skip_comments(project):
    project.write({
        "a.py": """\
            a = True  # sabot: skip
            # ruinator: skip
            b = True
            c = True  # sabot: skip[number, string] not this one
            # sabot: skip-block[boolean] -- checked elsewhere
            def f():
                return True
            d = True, "sabot: skip"
        """,
        "b.js": "let a = true;\n/* sabot: skip-file */\n",
    })  # fmt: skip
    assert reasons(project, "py", "--operator", "boolean") == [
        (1, "skip comment"),
        (3, "skip comment"),
        (4, None),
        (7, "skip comment: checked elsewhere"),
        (8, None),
    ]
    assert reasons(project, "js") == [(1, "skip comment")]
    log = project.write({"c.rb": "1 # sabot: skip[numbr]"}).sabot("show", "mutations", "rb").stderr
    assert "in c.rb names no operator with 'numbr'. Did you mean 'number'?" in log


@pytest.mark.parametrize(
    ("name", "text", "operator", "reason"),
    [
        ("a.py", "logger.info(True)", "boolean", "logging"),
        ("a.py", "class A:\n def __repr__(s): return True", "boolean", "representation"),
        ("a.py", "y = x * 1", "arithmetic-operator", "equivalent"),
        ("a.py", "y = x * 10", "arithmetic-operator", None),
        ("a.py", "y = x + 0 * z", "number", None),
        ("a.py", "y = x[0:]", "slice", "equivalent"),
        ("a.js", "y = a > b ? a : b;", "comparison-boundary", "equivalent"),
        ("a.js", "y = a > b ? a : c;", "comparison-boundary", None),
        ("a.js", "y = [ ];", "collection", "no-change"),
        ("a.tsx", 'y = <a className="b" />;', "string", "style"),
        ("a.py", "raise KeyError(f'no {a}')", "string", "wording"),
        ("a.py", "add(a, help='b')", "argument-removal", "wording"),
        ("a.py", "assert isinstance(a, B)", "guard-removal", "formality"),
        ("a.py", "assert a > b", "guard-removal", None),
        ("a.go", "package a\nfunc f() (int, error) { return 0, err }", "number", "formality"),
        ("a.c", "void f() { p = malloc(n); if (!p) return; }", "condition", "out-of-memory"),
        ("a.c", "void f() {\n int n = 0;\n n = g();\n}", "number", "equivalent"),
        ("a.c", "void f() {\n int n = 0;\n if (a)\n  n = g();\n}", "number", None),
        ("A.java", "class A { String toString() { return a; } }", "return-value", "representation"),
        ("a.go", "package a\nvar y = make(map[a]b, 8)", "number", "capacity"),
    ],
)
def test_filters(project, name, text, operator, reason):
    project.write({name: text + "\n"})
    assert {each for _, each in reasons(project, "--operator", operator)} == {reason}
    if reason not in (None, "no-change"):
        flags = ("--operator", operator, f"--config.disabled_filters={reason}")
        assert {each for _, each in reasons(project, *flags)} == {None}


def test_allocating_one_more_is_no_bug_and_one_less_is(project):
    calls = ["calloc(1, n)", "malloc(strlen(s) + 1)", "malloc(n - 1)", "malloc(g(s, 1))"]
    project.write({"a.c": "void f() {\n" + "".join(f"p = {call};\n" for call in calls) + "}"})
    assert [each for each in reasons(project, "--operator=number") if each[1]] == [
        (2, "capacity"),
        (3, "capacity"),
    ]


def test_duplicates_and_unparsable_edits_do_not_run(project):
    project.write({
        "a.js": "if (1 > 2) process.exit(1);\n",
        "own.yaml": """
            - {name: again, category: logic, find: '1 > 2', replacement: '1 >= 2'}
            - {name: broken, category: logic, find: '2\\)', replacement: '2'}
        """,
    }).sabot(
        *("run", "--config.plugins=own.yaml", "--test-command", "node a.js"),
        *("--operator", "again,broken,comparison-boundary"),
    )  # fmt: skip
    found = [(m["operator"], m["status"], m["reason"]) for m in project.manifest["mutants"]]
    assert found == [
        ("again", "survived", None),
        ("comparison-boundary", "ignored", "duplicate"),
        ("broken", "ignored", "unparsable"),
    ]


def test_skip_queries(project):
    query = '((call function: (identifier) @_name) @skip (#eq? @_name "trace_it"))'
    project.write(
        {"a.py": "trace_it(True)\nkeep(True)\n", "sabot.toml": f"lang.py.skip = ['{query}']"}
    )
    assert reasons(project, "--operator", "boolean") == [(1, "skip-query"), (2, None)]
    log = project.sabot("show", "mutations", "--config.skip=(nothing) @skip", status=2).stderr
    assert "--config.skip: the grammar of python allows no query at: nothing" in log


SOURCE = "def f(a):\n    if a:\n        return [\n            True]\n    return [\n        True]\n"
REPORTS = {
    "lcov": "TN:\nSF:/elsewhere/pkg/a.py\nDA:3,2\nDA:5,0\nend_of_record\n",
    "lcov from Windows": "\ufeffSF:C:\\elsewhere\\pkg\\a.py\r\nDA:3,2,x\r\nDA:5,0\r\n",
    "go": "mode: set\nexample.test/m/pkg/a.py:3.9,4.18 1 1\nexample.test/m/pkg/a.py:5.5,6.14 1 0\n",
    "jacoco": '<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" '
    '"report.dtd"><report><package name="pkg"><class name="a"/><sourcefile name="a.py">'
    '<line nr="3" mi="0" ci="2"/><line nr="5" mi="2" ci="0"/></sourcefile></package></report>',
}
COVERED = [(4, None), (6, "coverage")]


@pytest.mark.parametrize("form", REPORTS)
def test_coverage_files(project, form):
    project.write({"pkg/a.py": SOURCE, "other/a.py": SOURCE, "report": REPORTS[form].encode()})
    flags = ("--operator", "boolean", "--config.coverage_files=report")
    assert reasons(project, "py", "pkg/a.py", *flags) == COVERED
    assert reasons(project, "py", "other/a.py", *flags) == [(4, "coverage"), (6, "coverage")]


@pytest.mark.parametrize("branch", [[], ["--branch"]])
def test_each_report_of_coverage_py(project, branch):
    project.write({"a.py": "\n" * 20 + SOURCE, "test_a.py": "import a\na.f(1)\n"})
    coverage = (TOOLS / "plugins/bin/python", "-m", "coverage")
    project.tool(*coverage, "run", *branch, "test_a.py")
    for form in ("xml", "json", "lcov"):
        project.tool(*coverage, form, "-q")
    for name in (".coverage", "coverage.xml", "coverage.json", "coverage.lcov"):
        found = reasons(project, "--operator", "boolean", f"--config.coverage_files={name}")
        assert found == [(line + 20, reason) for line, reason in COVERED]


def test_rows_of_comments_change_nothing(project):
    row = "# Some words.\n\n" * 3
    skips = f"{row}# sabot: skip\na = True\n# sabot: skip\n{row}b = True\n{row}c = [0,\n True]\n"
    project.write({"a.py": f'{skips}d = f"""\n#\n#\n# {{True}} """\n'})
    project.write({"report": "SF:a.py\nDA:16,1\nDA:23,0\nDA:25,1\nDA:28,1"})
    found = reasons(project, "--operator=boolean", "--config.coverage_files=report")
    assert found == [(8, "skip comment"), (16, None), (24, "coverage"), (28, None)]


@pytest.mark.parametrize(
    ("row", "skipped"),
    [
        (["skip", "", ""], []),
        (["", "skip", ""], []),
        (["", "skip-block", ""], []),
        (["", "", "skip"], [5]),
        (["skip", "skip", "skip"], [5]),
        (["", "", "skip-block"], [5, 6]),
        (["", "skip-file", ""], [1, 5, 6, 7]),
    ],
)
def test_a_skip_comment_within_a_row(project, row, skipped):
    comments = "".join(f"# sabot: {each}\n" if each else "# Some words.\n" for each in row)
    project.write({"a.py": f"a = True\n{comments}if f(True):\n    b = True\nc = True\n"})
    assert [line for line, why in reasons(project, "--operator=boolean") if why] == skipped


def test_a_report_of_another_project(project):
    project.write({"b.py": SOURCE, "report": REPORTS["lcov"]})
    log = project.sabot("show", "mutations", "--config.coverage_files=report", status=2).stderr
    assert "report has no coverage of any file in this project" in log


def test_quotas(project):
    def counts(*flags):
        mutants = project.json("show", "mutations", *flags)
        return Counter((each["file"], each["category"]) for each in mutants)

    project.copy("selection")
    everything = counts()
    assert counts("--config.per_file_per_category=1") == dict.fromkeys(everything, 1)
    assert sorted(file for file, _ in counts("--config.per_file=1").elements()) == sorted(
        {file for file, _ in everything}
    )
    assert {category for _, category in counts("--category", "logic,value")} == {"logic", "value"}


def test_a_time_budget_gives_an_interval(project):
    project.copy("plain")
    output = project.sabot(
        "run", "--runner", "command", "--workers", "2", "--time-budget", "0.01s"
    ).stdout
    summary = project.manifest["summary"]
    assert (summary["total"], summary["pending"], summary["estimate"]["population"]) == (2, 0, 10)
    assert summary["estimate"]["low"] < 0.7 < summary["estimate"]["high"]
    assert "a sample of 10 mutants" in output
    assert project.json("verify")["checked"] == 2


@pytest.mark.parametrize(("reruns", "status"), [("0", "survived"), ("2", "flaky")])
def test_survivor_reruns(project, reruns, status):
    project.write({
        "a.py": "def f():\n    return True\n",
        "test_a.py": """
            import os, pathlib, a
            def test_a():
                seen = pathlib.Path(os.environ["FIXTURE_OUTSIDE"], "seen")
                if not a.f():
                    assert not seen.exists()
                    seen.touch()
        """,
    }).sabot(
        *("run", "--runner", "command", f"--config.survivor_reruns={reruns}"),
        f"--config.writable={project.outside}",
    )  # fmt: skip
    assert [each["status"] for each in project.manifest["mutants"]] == [status]


RANKED = {
    "TSNodeDepth": "deep",
    "EncompasingMissedMutationsCount": "deep",
    "SiblingMissedMutations": "wide",
    "SiblingOperatorDiversity": "deep",
    "MutationSeverity": "deep",
    "FileAuthorCount": "shared",
    "VcsFileChurn": "shared",
    "VcsLineBlameRecency": "fresh",
}


def commit_as(project, author, year, files):
    project.write(files)
    for role in ("AUTHOR", "COMMITTER"):
        project.env |= {f"GIT_{role}_NAME": author, f"GIT_{role}_EMAIL": f"{author}@localhost"}
        project.env[f"GIT_{role}_DATE"] = f"{year}-01-01T00:00:00"
    project.tool("sh", "-c", "git init -q && git add . && git commit -qm change")


def test_each_line_is_as_recent_as_its_commit(project):
    for year, numbers in ((2020, "11111"), (2021, "21211"), (2022, "21213")):
        text = "".join(f"def f{line}(): return {n}\n" for line, n in enumerate(numbers, 1))
        commit_as(project, "Zoë", year, {"a.py": text, "test_a.py": "import a\ndef test_a(): a"})
    project.sabot("run", "--operator=number")
    settings = ("factors=VcsLineBlameRecency", "number_per_file=0", "number=0")
    best = project.json("find", *(f"--config.find.{each}" for each in settings))
    scores = {each["definition"]: round(each["score"], 1) for each in best}
    assert scores == {"f1": 0.5, "f2": 0, "f3": 0.5, "f4": 0, "f5": 1}


def test_each_ranking_factor(project):
    files = {
        "a.py": "def wide():\n    a = 1, 2, 3\n\ndef deep():\n    if x:\n        f(g(1))\n",
        "b.py": "def shared():\n    a = 1\n",
        "c.py": "",
        "test_a.py": "import a, b, c\ndef test_nothing():\n    assert a\n",
    }
    commit_as(project, "first", 2020, files)
    commit_as(project, "second", 2021, {"b.py": files["b.py"] + "# more\n"})
    commit_as(project, "first", 2022, {"d.py": "def fresh():\n    a = 1\n"})
    assert "Run `sabot run` first" in project.sabot("find", status=2).stderr
    project.sabot("run", "--operator", "number,call-removal")
    for factor, definition in RANKED.items():
        best = project.json("find", f"--config.find.factors={factor}", "--config.find.number=1")
        assert [(each["definition"], each["score"]) for each in best] == [(definition, 1)], factor
    one_each = project.json("find", "--config.find.number_per_file=1")
    assert sorted(each["file"] for each in one_each) == ["a.py", "b.py", "d.py"]
    lines = project.sabot("find", "py", "b.py").stdout.splitlines()
    assert lines[0].split()[2:7] == ["python", "b.py:2:9", "-", "2:10", "uncovered"]
    assert json.loads(lines[0].split()[0]) <= 1
