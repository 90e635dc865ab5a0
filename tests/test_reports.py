"""The reports that other programs read, and the ratings of tests."""

import json
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from conftest import HOSTILE, TOOLS, slow
from oracle import link_packages

pytestmark = pytest.mark.usefixtures("one_core")

SCHEMAS = TOOLS / "node-dev/node_modules"
ALL = "--report=html,json,markdown,sarif,stryker,muto-xml"
BOUNDARY = "--operator=comparison-boundary,comparison-negation"


def report(project, name):
    return (project.root / ".sabot/reports" / name).read_text()


def utf16_slice(text, line, start, end):
    return (
        text.split("\n")[line - 1]
        .encode("utf-16-le")[2 * start - 2 : 2 * end - 2]
        .decode("utf-16-le")
    )


def test_sarif(hostile):
    hostile.sabot("report", "--report", "sarif")
    sarif = json.loads(report(hostile, "report.sarif"))
    (schema,) = SCHEMAS.glob("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json")
    jsonschema.validate(sarif, json.loads(schema.read_bytes()))
    (run,) = sarif["runs"]
    results = {each["ruleId"]: each for each in run["results"]}
    assert len(run["results"]) == hostile.manifest["summary"]["survived"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == set(results)
    place = results["comparison-boundary"]["locations"][0]["physicalLocation"]
    region, text = place["region"], hostile.manifest["files"][0]["text"]
    assert (
        utf16_slice(text, region["startLine"], region["startColumn"], region["endColumn"]) == ">="
    )
    assert place["artifactLocation"]["uri"] == "%3Cb%3E%26%2C%3A%60x%60%20%7C.py"
    assert "{{0}} \\[a\\](b)" in results["string"]["message"]["text"]


def test_strykers_format(hostile):
    hostile.sabot("report", "--report", "stryker")
    found = json.loads(report(hostile, "stryker.json"))
    (schema,) = SCHEMAS.glob(
        "mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json"
    )
    jsonschema.validate(found, json.loads(schema.read_bytes()))
    (file,) = found["files"].values()
    (killed,) = [each for each in file["mutants"] if each["status"] == "Killed"]
    start, end = killed["location"]["start"], killed["location"]["end"]
    assert utf16_slice(file["source"], start["line"], start["column"], end["column"]) == ">="
    names = {test["id"]: test["name"] for test in found["testFiles"][""]["tests"]}
    assert ["<img" in names[each] for each in killed["killedBy"]] == [True]


def test_mutos_format(hostile):
    hostile.sabot("report", "--report", "muto-xml")
    results = ElementTree.fromstring(report(hostile, "muto_total.xml")).findall("resultList")
    assert sorted(each.findtext("exitCode") for each in results) == ["0", "0", "1"]
    assert {each.find("location").get("file") for each in results} == {
        hostile.manifest["files"][0]["path"]
    }
    assert any("</script>" in each.findtext("location/matchedText") for each in results)
    assert ["<img" in case.get("name") for each in results for case in each.iter("testcase")] == [
        True
    ]


def test_markdown_and_annotations_stay_text(hostile):
    output = hostile.sabot("report", "--report", "markdown", "--report", "github").stdout
    for text in (
        report(hostile, "report.md"),
        hostile.sabot("show", "tests", "--format=markdown").stdout,
    ):
        page = MarkdownIt("commonmark").enable("table").render(text)
        assert "&lt;b&gt;&amp;,:`x` |.py" in page
        assert not any(tag in page for tag in ("<b>", "<img", "<script", "<a "))
    notes = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert [note.split(",line")[0] for note in notes] == ["::warning file=<b>&%2C%3A`x` |.py"] * 2
    assert "\x1b" not in output + hostile.sabot("show", "tests").stdout
    assert HOSTILE.count("\x1b") == 1


def test_reports_come_from_the_manifest_alone(hostile):
    hostile.sabot("report", ALL)
    names = {
        "report.html",
        "report.json",
        "report.md",
        "report.sarif",
        "stryker.json",
        "muto_total.xml",
    }
    saved = hostile.outside / "run.json"
    saved.write_text("\ufeff" + report(hostile, "report.json").replace("\n", "\r\n"))
    hostile.sabot("report", saved, ALL, "--output", "elsewhere", cwd=hostile.outside)
    assert {path.name: path.read_text() for path in hostile.outside.glob("elsewhere/*")} == {
        name: report(hostile, name) for name in names
    }
    saved.write_text(report(hostile, "report.json")[:200])
    assert "no whole manifest" in hostile.sabot("report", saved, status=2).stderr
    assert "Did you mean 'sarif'" in hostile.sabot("report", "--report=serif", status=2).stderr


@pytest.mark.toolchains
def test_a_comment_fits_its_limit(project):
    files = {f"{'long/' * 150}{n}.py": f"def f(x):\n    return x > {n}\n" for n in range(60)}
    project.write(files | {"test_none.py": "def test_none(): pass"})
    project.sabot("run", "long", BOUNDARY, "--report=markdown")
    assert 20_000 < len(report(project, "report.md")) < 65_000


def ratings(project):
    return {
        each["name"].split("_")[-1].split(" > ")[-1]: (each["kills"], each["kills_nothing"])
        for each in project.json("show", "tests")
    }


@pytest.mark.parametrize(
    "runner", ["pytest", "mocha", "node", *map(slow, ["command", "jest", "vitest"])]
)
def test_a_test_kills_nothing_only_once_it_has_had_its_turn(project, runner):
    checks = {"first": "adult(19)", "second": "adult(20)", "idle": "adult(21) | 1"}
    if runner in ("pytest", "command"):
        tests = "".join(f"def test_{name}(): assert {check}\n" for name, check in checks.items())
        project.write(
            {
                "own.py": "def adult(age):\n    return age >= 18\n",
                "test_own.py": f"from own import *\n{tests}",
            }
        )
    else:
        tests = "".join(
            f"it('{name}', () => require('assert')({check}));\n" for name, check in checks.items()
        )
        head = """const { adult } = require("../own.js");
            const { it } = globalThis.it ? globalThis : require("node:test");"""
        script = {"vitest": "vitest --globals", "node": "node --test"}.get(runner, runner)
        project.write({
            "own.js": "exports.adult = (age) => age >= 18;",
            "test/own.test.js": head + tests,
            "package.json": json.dumps({"scripts": {"test": script}}),
        })  # fmt: skip
        link_packages(project.root, "newest")
    project.sabot("run", BOUNDARY, "--runner", runner)
    assert sorted(ratings(project).values()) == [(0, False), (0, False), (1, False)]
    project.sabot("run", BOUNDARY, "--runner", runner, "--full-matrix")
    assert ratings(project) == {"first": (1, False), "second": (1, False), "idle": (0, True)}
    assert "idle  killed 0 of 2  kills nothing" in project.sabot("show", "tests").stdout


def test_the_matrix_goes_on_after_an_endless_loop(project):
    tests = "".join(f"def test_{n}(): assert not down({n})\n" for n in (2, 0, 1))
    project.write({
        "own.py": "def down(n):\n    while n != 0:\n        n -= 1\n    return n\n",
        "test_own.py": "from own import *\n" + tests,
    }).sabot("run", "--operator=compound-assignment", "--full-matrix")  # fmt: skip
    endless = [each for each in project.manifest["mutants"] if each["status"] == "timeout"]
    assert {tuple(sorted(each["killed_by"])) for each in endless} == {
        ("test_own.py::test_1", "test_own.py::test_2")
    }


def test_names_from_junit_xml(project):
    project.write({
        "own.js": "exports.adult = (age) => age >= 18;",
        "own.test.js": """
            const { it } = require("node:test"), { adult } = require("./own.js");
            it("checks", () => require("assert")(adult(19)));
            it("idles", () => void adult(1));
            it.skip("is skipped", () => {});""",
        "out/old.xml": '<testsuite><testcase name="stale"><failure/></testcase></testsuite>',
        "test.sh": "node --test --test-reporter=junit --test-reporter-destination=out/new.xml",
    })  # fmt: skip
    project.sabot("run", BOUNDARY, "--test-command=sh test.sh", "--config.junit_reports=out/*.xml")
    assert [each["killed_by"] for each in project.manifest["mutants"]] == [[], ["test::checks"]]
    assert ratings(project) == {"test::checks": (1, False), "test::idles": (0, True)}
