"""Users' own operators and listeners."""

import json
import shutil
import sys

import pytest

from conftest import REPOSITORY, TOOLS, slow

pytestmark = pytest.mark.usefixtures("one_core")

EXAMPLE = REPOSITORY / "examples/plugins"
HELLO = json.dumps({"protocol": 1, "operators": [{"name": "own", "category": "logic"}]})


def answering(*edits, operator="own"):
    edits = [{"start": start, "end": end, "replacement": text} for start, end, text in edits]
    answer = json.dumps({"mutants": [{"operator": operator, "edits": edits}]})
    return f"read l; echo '{HELLO}'; read l; echo '{answer}'; read l"


def test_the_example(project):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    log = project.sabot("run").stderr
    found = [(each["operator"], each["line"]) for each in project.manifest["mutants"]]
    assert found == [("rounding-removal", 5), ("wrong-clock", 9)]
    assert "Survivor at prices.py:5" in log
    assert "Warning" not in log


def test_an_entry_point(project):
    package = shutil.copytree(EXAMPLE / "package", project.outside / "package")
    project.write({"a.py": "x = 'é', abs(y)\n"}).activate(None)
    project.tool(TOOLS / "dev/bin/uv", "venv", "--quiet", "--python", sys.executable)
    project.tool(TOOLS / "dev/bin/uv", "pip", "install", "--quiet", package)
    (mutant,) = project.json("show", "mutations", "--operator", "absolute-removal")
    assert (mutant["column"], mutant["edits"][0]["original"]) == (10, "abs")


def test_a_program_may_give_several_edits(project):
    project.write({"a.py": "a = b\n", "own.sh": answering((0, 1, "b"), (4, 5, "a"))})
    (mutant,) = project.json("show", "mutations", "--config.plugins=sh own.sh", "--operator", "own")
    assert [edit["replacement"] for edit in mutant["edits"]] == ["b", "a"]


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("exit 1", "has ended"),
        ("read l; echo hello; read l", "not JSON"),
        ("read l; echo '{\"protocol\": 2}'; read l", "does not speak protocol 1"),
        slow(f"read l; echo '{HELLO}'; sleep 30", "gave no answer in 10 s, at age.py"),
        (answering((0, 10**6, "")), "not in order, at whole characters"),
        (answering((0, 1, ""), operator="other"), "has not declared"),
    ],
)
def test_a_bad_program_costs_nothing_else(project, script, complaint):
    usual = project.copy("plain").write({"own.sh": script}).sabot("show", "mutations").stdout
    result = project.sabot("show", "mutations", "--config.plugins=sh own.sh")
    assert result.stdout == usual
    assert "the plugin sh own.sh" in result.stderr
    assert complaint in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{name: a, category: logik, find: x, replacement: y}", "Did you mean 'logic'?"),
        ("{name: a, category: logic, qeury: x}", "a: unknown key 'qeury'. Did you mean 'query'?"),
        ("{name: a, category: logic, query: (call), replacement: y}", "as @site"),
        ("{name: a, category: logic, find: '(', replacement: y}", "missing"),
        ("{name: a, category: logic, language: pyton}", "Did you mean 'python'?"),
        ("operators: &a [*a]", "over the limit"),
        ("a: [\n", "own.yaml:2"),
    ],
)
def test_bad_rules(project, text, message):
    project.copy("plain").write({"sabot_plugins/own.yaml": text})
    log = project.sabot("show", "mutations", status=2).stderr
    assert "sabot_plugins/own.yaml" in log
    assert message in log


def test_listeners(project):
    heard = project.outside / "heard"
    listeners = json.dumps([f"cat > {heard}", "exit 3"])
    log = project.copy("plain").sabot("run", f"--config.listeners={listeners}").stderr
    events = [json.loads(line) for line in heard.read_text().splitlines()]
    assert events[0] == {"event": "start", "protocol": 1}
    assert events[-1] == {"event": "end", "summary": pytest.approx(project.manifest["summary"])}
    assert sum(each["event"] == "verdict" for each in events) == 10
    assert "the listener exit 3" in log
