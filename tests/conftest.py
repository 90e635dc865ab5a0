import json
import os
import shutil
import subprocess
import textwrap
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from oracle import FIXTURES, REPOSITORY, describe, free_port

SABOT = Path(os.environ.get("SABOT", REPOSITORY / "build" / "checked" / "sabot"))
TOOLS = REPOSITORY / ".tools"
SIDES = {
    "killed": "detected",
    "timeout": "detected",
    "survived": "undetected",
    "uncovered": "undetected",
}
HOSTILE = "</script><!--<img src=x onerror=alert(1)> {0} [a](b) ``` ]]> &amp; \x1b[2J"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# No exit status of sabot's own.
SANITIZER_STATUS = 97


def side_of(mutant):
    if mutant["runner"] and mutant["reason"] == "equivalent":
        return "undetected"
    return SIDES.get(mutant["status"], mutant["status"])


@dataclass
class Project:
    """A project in a scratch folder, and a user who runs sabot there."""

    root: Path
    outside: Path
    temporary: Path
    env: dict = field(default_factory=dict)
    program: Path = SABOT

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return self

    def copy(self, fixture):
        shutil.copytree(FIXTURES / fixture, self.root, dirs_exist_ok=True)
        return self

    def activate(self, environment):
        self.env["VIRTUAL_ENV"] = str(TOOLS / environment) if environment else ""
        return self

    def start(self, *arguments, cwd=".", **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            [self.program, *arguments], cwd=self.root / cwd, env=self.env, **pipes | options
        )

    def sabot(self, *arguments, status=0, cwd="."):
        with self.start(*arguments, cwd=cwd) as process:
            stdout, stderr = process.communicate()
        assert process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self.sabot(*arguments, "--format", "json", **options).stdout)

    def tool(self, *command):
        subprocess.run(command, cwd=self.root, env=self.env, check=True)

    def commit(self):
        self.tool("git", "init", "--quiet")
        self.tool("git", "add", "--all")
        self.tool(
            "git", "-c", "user.name=test", "-c", "user.email=test@test", "commit", "-qm", "Work"
        )
        return self

    @property
    def manifest(self):
        return json.loads((self.root / ".sabot/runs/latest.json").read_bytes())

    def verdicts(self):
        found = {describe(each): side_of(each) for each in self.manifest["mutants"]}
        return {mutant: side for mutant, side in found.items() if side != "ignored"}

    def mutants_in(self, definition):
        return [each for each in self.manifest["mutants"] if each["definition"] == definition]

    def left_out(self):
        return {t["name"]: t["left_out"] for t in self.manifest["tests"] if t["left_out"]}

    def files(self):
        paths = (path for path in self.root.rglob("*") if ".sabot" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}


def pytest_addoption(parser):
    parser.addoption("--slice", default="1/1", help="K/N: only the Kth of N runs of tests")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    number, count = map(int, config.getoption("--slice").split("/"))
    items[:] = items[len(items) * (number - 1) // count : len(items) * number // count]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def slow(*values):
    """A case that only scripts/test-toolchains runs."""
    return pytest.param(*values, marks=pytest.mark.toolchains)


def expected(fixture, name="expected"):
    lines = (FIXTURES / fixture / f"{name}.txt").read_text().splitlines()
    return {mutant: verdict for verdict, mutant in (line.split(None, 1) for line in lines)}


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "project", tmp_path / "outside", tmp_path / "temporary")
    for folder in (made.root, made.outside, made.temporary):
        folder.mkdir()
    (made.outside / "original").write_text(str(made.root))
    made.env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "PYTHON"))}
    made.env |= {
        "TMPDIR": str(made.temporary),
        "FIXTURE_OUTSIDE": str(made.outside),
        "FIXTURE_PORT": str(free_port()),
        # With the usual quarantine, half of a short command's time goes to new pages.
        "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:quarantine_size_mb=8",
        "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
        # pytest's import of a debugger is over a third of a short run.
        "PYTEST_ADDOPTS": "-p no:debugging",
        "G_SLICE": "always-malloc",
        "G_DEBUG": "fatal-warnings",
    }
    return made.activate("newest")


@pytest.fixture
def one_core():
    """For tests that are not about workers. A second one would start the same tools once more."""
    cores = sorted(os.sched_getaffinity(0))
    number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    os.sched_setaffinity(0, [cores[number % len(cores)]])
    yield
    os.sched_setaffinity(0, cores)


@pytest.fixture
def browser():
    # It takes longer to import than most tests take to run.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or "chromium", args=QUIET
        )
        yield chromium
        chromium.close()


@pytest.fixture
def jvm_tools(project):
    programs = project.outside / "bin"
    programs.mkdir()
    (programs / "sabot").symlink_to(SABOT.resolve())
    # Not its whole folder, where conda has put another Java.
    (programs / "gradle").symlink_to(TOOLS / "gradle/bin/gradle")
    project.env["PATH"] = f"{programs}:{project.env['PATH']}"
    brief = project.env["MAVEN_OPTS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    project.env["GRADLE_OPTS"] = f'{brief} -Dorg.gradle.daemon=false "-Dorg.gradle.jvmargs={brief}"'
    project.env.pop("SABOT_WORKER", None)


@pytest.fixture
def hostile(project):
    """A finished run, with markup in its path, its source and the name of its test."""
    name = "<b>&,:`x` |"
    tests = f"""
        import importlib, pytest
        own = importlib.import_module("{name}")
        @pytest.mark.parametrize("age", [19], ids=[{HOSTILE!r}])
        def test_adult(age): assert own.is_adult(age)[1]
    """
    source = f'def is_adult(age):\n    return "{HOSTILE}😀", age >= 18\n'
    project.write({f"{name}.py": source, "test_own.py": tests})
    project.sabot("run", "--operator=comparison-boundary,comparison-negation,string")
    return project
