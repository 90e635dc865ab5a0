"""What each command prints, keeps and changes."""

import hashlib
import json
import os
import pty
import shutil
import subprocess
from contextlib import suppress

import pytest

from conftest import REPOSITORY, SABOT


def boundary(project):
    mutants = project.json("show", "mutations")
    return next(each for each in mutants if each["operator"] == "comparison-boundary")


def rewrite_manifest(project, change):
    manifest = project.manifest
    change(manifest)
    (project.root / ".sabot/runs/latest.json").write_text(json.dumps(manifest))


def test_the_example_fits_on_a_screen(project):
    example = REPOSITORY / "examples/python-shop"
    shutil.copytree(example, project.root, dirs_exist_ok=True)
    result = project.sabot("run")
    assert result.stdout.startswith("Score: 81.3% (the tests noticed 35 of 43 mutants)\n")
    assert "src/shop/prices.py:14:26  survived" in result.stdout
    assert "    + return 0 if subtotal > FREE_SHIPPING_FROM else SHIPPING\n" in result.stdout
    assert len((result.stdout + result.stderr).splitlines()) <= 32
    assert "\033" not in result.stdout + result.stderr
    command = result.stdout.rpartition("To see all: sabot ")[2].split()
    assert len(project.sabot(*command).stdout.splitlines()) == 8


@pytest.mark.parametrize("no_color", ["", "1"])
def test_on_a_terminal(project, no_color):
    project.copy("sharing").env |= {"TERM": "xterm", "NO_COLOR": no_color}
    ours, theirs = pty.openpty()
    arguments = ("run", "shared.py:1-6", f"--config.writable={project.outside}")
    shown = b""
    with project.start(*arguments, stdout=theirs, stderr=theirs), suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert b"#." in shown
    assert b"/8: " in shown
    assert (b"\033[31m" in shown) == (not no_color)


def test_manifest(project):
    printed = project.copy("plain").json("run")
    manifest = project.manifest
    assert printed == manifest
    assert manifest["format"] == 1
    assert {key: value for key, value in manifest["summary"].items() if value} == {
        "score": 0.7,
        "total": 10,
        "killed": 7,
        "survived": 2,
        "uncovered": 1,
    }
    source = (project.root / "age.py").read_bytes()
    assert manifest["files"][0]["text"] == source.decode()
    assert manifest["files"][0]["hash"] == hashlib.sha256(source).hexdigest()
    mutant = boundary(project)
    start = source.index(b">=")
    assert mutant | {"id": len(mutant["id"])} == {
        "id": 64,
        "language": "python",
        "file": "age.py",
        "line": 3,
        "column": 12,
        "definition": "is_adult",
        "operator": "comparison-boundary",
        "category": "boundary",
        "severity": "high",
        "edits": [
            {
                "file": "age.py",
                "start": start,
                "end": start + 2,
                "original": ">=",
                "replacement": ">",
            }
        ],
        "status": "survived",
        "reason": None,
        "runner": "pytest",
        "reused": False,
        "killed_by": [],
    }


def test_variables_stay_out_of_the_manifest(project):
    output = project.copy("plain").sabot("run", "--config.env.TOKEN=hunter2", "--format", "json")
    assert "hunter2" not in output.stdout


def test_a_sample_depends_only_on_its_seed(project):
    def sample(seed):
        arguments = ("show", "mutations", "--max-mutants", "4", "--seed", seed)
        return [each["id"] for each in project.json(*arguments)]

    project.copy("warm")
    assert len(sample("1")) == 4
    assert sample("1") == sample("1") != sample("2")


def test_show_forgets_a_verdict_when_its_file_changes(project):
    project.copy("plain").sabot("run")
    known = boundary(project)["id"]
    assert "survived" in project.sabot("show", "mutation", known[:6]).stdout
    with (project.root / "age.py").open("a") as file:
        file.write("# later\n")
    assert project.json("show", "mutation", known[:6])["status"] == "pending"
    assert "no mutant has the id" in project.sabot("show", "mutation", "zz", status=2).stderr


@pytest.mark.parametrize("form", ["terse", "verbose", "markdown"])
def test_each_topic_in_each_format(project, form):
    assert "age.py:3:12" in project.copy("plain").sabot("run", "--format", form).stdout
    topics = {
        ("config",): 'test_command = "python -m pytest"',
        ("files",): "test_age.py",
        ("files", "py"): "age.py",
        ("mutations", "python", "age.py"): "comparison-boundary",
        ("mutation", boundary(project)["id"]): "+     if age > limit:",
        ("tests",): "test_age.py::Age::test_adult",
    }
    for topic, text in topics.items():
        assert text in project.sabot("show", *topic, "--format", form).stdout


def test_source_text_stays_text(project):
    project.write({"a.py": 'x = "\033[2J ``` | <b>"\n'})
    assert "\\x1b[2J" in project.sabot("show", "mutations", "--format", "verbose").stdout
    table = project.sabot("show", "mutations", "--format", "markdown").stdout
    assert '```` "\\x1b[2J ``` \\| <b>" -> "" ````' in table


def test_apply_and_undo_keep_other_edits(project):
    file = project.copy("plain").root / "age.py"
    file.chmod(0o750)
    original = file.read_text()
    prefix = boundary(project)["id"][:8]
    project.sabot("apply", prefix)
    assert file.read_text() == original.replace(">=", ">")
    assert "applied already" in project.sabot("apply", prefix, status=2).stderr
    file.write_text("# above\n" + file.read_text() + "# below\n")
    project.sabot("apply", "--undo", prefix)
    assert file.read_text() == f"# above\n{original}# below\n"
    assert file.stat().st_mode & 0o777 == 0o750
    assert "is applied" in project.sabot("apply", "--undo", prefix, status=2).stderr


def test_undo_does_not_guess(project):
    project.copy("plain").sabot("apply", boundary(project)["id"])
    project.write({"age.py": "rewritten = 1\n"})
    assert "left as it is" in project.sabot("apply", "--undo", status=2).stderr
    assert (project.root / "age.py").read_text() == "rewritten = 1\n"


def test_init(project):
    detected = project.copy("plain").json("show", "config")
    project.sabot("init")
    file = project.root / "sabot.toml"
    assert '\ntest_command = "python -m pytest"\n' in file.read_text()
    assert project.json("show", "config") == detected
    assert "exists already" in project.sabot("init", status=2).stderr
    lines = file.read_text().splitlines()
    file.write_text("\n".join(line.removeprefix("# ") for line in lines if " = " in line))
    assert project.json("show", "config") == detected


def test_verify_agrees(project):
    project.copy("shapes").sabot("run")
    counts = project.json("verify", "--sample", "12")
    assert counts == {
        "checked": 12,
        "disagreements": 0,
        "cut_short": 0,
        "unsteady": 0,
        "findings": [],
    }


@pytest.mark.toolchains
def test_verify_finds_wrong_verdicts(project):
    def falsify(manifest):
        survivors = [each for each in manifest["mutants"] if each["status"] == "survived"]
        survivors[0]["status"] = "killed"
        survivors[1] |= {"status": "timeout", "reason": "steps"}
        next(each for each in manifest["mutants"] if each["killed_by"])["status"] = "uncovered"

    project.copy("plain").sabot("run")
    rewrite_manifest(project, falsify)
    output = project.sabot("verify", status=1).stdout
    assert "10 mutants against the reference: 2 disagreements, 1 cut short" in output
    assert "The reference says: killed by test_age.py::Age::test_adult" in output


@pytest.mark.toolchains
def test_verify_tells_a_mutant_that_mostly_fails_from_a_wrong_verdict(project):
    tests = """
        import os, pathlib, own
        def test_adult():
            if not own.is_adult(18):
                with pathlib.Path(os.environ["FIXTURE_OUTSIDE"], "count").open("a") as file:
                    assert file.write(".") and file.tell() % 6 == 1
    """
    project.write({"own.py": "def is_adult(age):\n    return age >= 18\n", "test_own.py": tests})
    flags = ("--operator=comparison-boundary", f"--config.writable={project.outside}")
    assert project.json("run", "--runner=command", *flags)["summary"]["survived"] == 1
    counts = project.json("verify")
    assert (counts["disagreements"], counts["unsteady"]) == (0, 1)


def test_verify_needs_the_run_and_its_code(project):
    assert "Run `sabot run` first" in project.copy("plain").sabot("verify", status=2).stderr
    project.sabot("run")
    project.write({"age.py": "x = 1\n"})
    assert "age.py has changed" in project.sabot("verify", status=2).stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda manifest: manifest["mutants"][0]["edits"][0].update(end=10**6),
        lambda manifest: manifest["mutants"][0].update(edits=[]),
        lambda manifest: manifest["files"][0].update(path="../age.py"),
        lambda manifest: manifest.update(reaches=[[99]]),
        lambda manifest: manifest.pop("tests"),
    ],
)
def test_a_damaged_manifest(project, damage):
    project.copy("plain").sabot("run")
    rewrite_manifest(project, damage)
    assert "is damaged" in project.sabot("verify", status=2).stderr


def test_help(project):
    assert "verify" in project.sabot("--help").stdout
    assert "--test-command" in project.sabot("run", "--help").stdout
    assert "Did you mean 'run'?" in project.sabot("rnu", status=2).stderr


def test_units():
    subprocess.run([SABOT.with_name("unit-tests")], check=True)
