"""A second run tests only what a change can have affected, and ends as a first one would."""

import json
import random
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass, field, replace

import pytest

from conftest import slow
from oracle import link_packages

pytestmark = pytest.mark.usefixtures("one_core")

OPERATORS = 'operators = ["comparison-boundary", "comparison-negation", "arithmetic-operator"]\n'
COUNT = 4
# The definition of a survivor at the top level, on which any test that an edit touches runs again.
AT_IMPORT = ""


@dataclass
class Model:
    """Functions with a branch that only a mutant takes, and tests that may be weak or missing."""

    steps: list = field(default_factory=lambda: [1] * COUNT)
    hidden: list = field(default_factory=lambda: [1] * COUNT)
    tests: dict = field(default_factory=lambda: {n: (n, 3, True) for n in range(COUNT - 1)})
    limit: int = 10
    offset: int = 0
    tolerance: int = 0

    def value(self, function, x):
        step = self.hidden if x > self.limit else self.steps
        return x + step[function] + self.offset

    def edit(self, chance):
        function = chance.randrange(COUNT)
        kind = chance.choice(["step", "hidden", "hidden", "test", "test", "add", "drop", "other"])
        if kind in ("step", "hidden"):
            values = self.steps if kind == "step" else self.hidden
            values[function] = 3 - values[function]
        elif kind == "drop" and len(self.tests) > 1:
            del self.tests[chance.choice(list(self.tests))]
        elif kind == "other":
            name, values = chance.choice(
                [("limit", (3, 10)), ("offset", (0, 1)), ("tolerance", (0, 2))]
            )
            setattr(self, name, sum(values) - getattr(self, name))
        else:
            name = chance.choice(list(self.tests)) if kind == "test" else max(self.tests) + 1
            self.tests[name] = (function, chance.choice([3, 10, 11]), chance.random() < 0.7)
        return kind

    def python(self):
        source = (
            f"OFFSET = {self.offset}\nUNIT = 1 + 1\n"
            "\ndef limit():\n    return int(open('limit.txt').read())\n"
        )
        for n in range(COUNT):
            source += (
                f"\ndef hidden{n}(x):\n    return x + {self.hidden[n]} + OFFSET\n"
                f"\ndef f{n}(x):\n    if x > limit() or not UNIT:\n        return hidden{n}(x)\n"
                f"    return x + {self.steps[n]} + OFFSET\n"
            )
        tests = f"import own\n\ndef near(a, b):\n    return abs(a - b) <= {self.tolerance}\n"
        for name, (n, x, is_strict) in self.tests.items():
            check = (
                f"near(own.f{n}({x}), {self.value(n, x)})"
                if is_strict
                else f"own.f{n}({x}) is not None"
            )
            tests += f"\ndef test_{name}():\n    assert {check}\n"
        return {"own.py": source, "test_own.py": tests}

    def javascript(self):
        source = f"const OFFSET = {self.offset};\n"
        source += "const limit = () => Number(require('fs').readFileSync('limit.txt'));\n"
        for n in range(COUNT):
            source += (
                f"const hidden{n} = (x) => x + {self.hidden[n]} + OFFSET;\n"
                f"exports.f{n} = function (x) {{\n  if (x > limit()) return hidden{n}(x);\n"
                f"  return x + {self.steps[n]} + OFFSET;\n}};\n"
            )
        near = f"exports.near = (a, b) => require('assert')(Math.abs(a - b) <= {self.tolerance});"
        head = "const own = require('../own.js'), { near } = require('../near.js');\n"
        head += "it('loads', () => {});\n"
        files = {f"test/{n}.test.js": head for n in range(COUNT)}
        for name, (n, x, is_strict) in self.tests.items():
            check = f"near(own.f{n}({x}), {self.value(n, x)})" if is_strict else f"own.f{n}({x})"
            files[f"test/{name % COUNT}.test.js"] += f"it('{name}', () => void {check});\n"
        return files | {"own.js": source, "near.js": near}

    def write(self, project, framework="pytest"):
        files = self.python() if framework == "pytest" else self.javascript()
        source = next(name for name in files if name.startswith("own."))
        settings = f'include = ["{source}"]\n{OPERATORS}'
        return project.write(files | {"limit.txt": str(self.limit), "sabot.toml": settings})


def statuses(project):
    return {each["id"]: each["status"] for each in project.manifest["mutants"]}


def retested(project):
    mutants = project.manifest["mutants"]
    return {each["definition"] for each in mutants if not each["reused"]}


def count_reused(project):
    return sum(each["reused"] for each in project.manifest["mutants"])


def fresh_statuses(project):
    twin = replace(project, root=project.root.with_name("twin"))
    shutil.rmtree(twin.root, ignore_errors=True)
    shutil.copytree(project.root, twin.root, symlinks=True, ignore=shutil.ignore_patterns(".sabot"))
    twin.sabot("run", "--no-cache")
    return statuses(twin)


def state_of(project):
    return {path: path.read_bytes() for path in project.root.glob(".sabot/state/**/*.json*")}


@pytest.mark.parametrize(
    ("framework", "seed", "edits"),
    [("pytest", 1, 4), slow("pytest", 2, 10), slow("mocha", 3, 8), slow("jest", 4, 4)],
)
def test_reused_verdicts_equal_fresh_ones(project, framework, seed, edits):
    chance, model = random.Random(seed), Model()
    if framework != "pytest":
        project.write({"package.json": json.dumps({"scripts": {"test": framework}})})
        link_packages(project.root, "newest")
    model.write(project, framework).sabot("run")
    reused, changes = 0, 0
    for _ in range(edits):
        before, kind = statuses(project), model.edit(chance)
        model.write(project, framework).sabot("run")
        assert statuses(project) == fresh_statuses(project), kind
        reused += count_reused(project)
        changes += any(
            before.get(each, status) != status for each, status in statuses(project).items()
        )
    assert reused > edits
    assert changes


def test_code_that_runs_only_with_the_mutant_on(project):
    model = Model()
    model.write(project).sabot("run")
    negation = [
        each for each in project.mutants_in("f0") if each["operator"] == "comparison-negation"
    ]
    assert negation[0]["status"] == "survived"
    model.hidden[0] = 2
    model.write(project).sabot("run")
    assert statuses(project)[negation[0]["id"]] == "killed"
    assert retested(project) == {AT_IMPORT, "hidden0", "f0"}


def test_a_new_test_runs_only_on_what_it_reaches(project):
    model = Model()
    model.write(project).sabot("run")
    model.tests[9] = (3, 3, True)
    model.write(project).sabot("run")
    assert retested(project) == {AT_IMPORT, "f3"}


def test_a_survivor_at_import_gets_only_the_tests_that_an_edit_touches(project):
    source = """
        LIMIT = 5 + 5
        def hidden():
            return {}
        def size():
            return hidden() if LIMIT == 0 else 1
        def cap(x):
            return {}
    """
    tests = """
        import os, own
        def test_size():
            with open(os.environ["FIXTURE_OUTSIDE"] + "/limits", "a") as log:
                log.write(f"{own.LIMIT} ")
            assert own.size() == 1
        def test_cap():
            assert own.cap(3) == 3
    """
    settings = f'operators = ["arithmetic-operator"]\nwritable = ["{project.outside}"]'
    project.write({"test_own.py": tests, "sabot.toml": settings})

    def run(hidden, cap):
        """The verdict of `5 - 5`, and whether test_size has run with it."""
        (project.outside / "limits").write_text("")
        project.write({"own.py": source.format(hidden, cap)}).sabot("run")
        limits = (project.outside / "limits").read_text().split()
        return project.manifest["mutants"][0]["status"], "0" in limits

    assert run("1", "x") == ("survived", True)
    assert run("1", "int(x)") == ("survived", False)
    assert run("2", "int(x)") == ("killed", True)
    assert run("1", "x") == ("survived", True)
    assert run("1", "min(x, LIMIT)") == ("killed", False)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"""One."""\n    return 1', '"""Two."""\n    return 1'),
        ("yield 1", "return 1"),
    ],
)
def test_what_shows_of_a_function_that_never_runs(project, before, after):
    source = "def is_adult(age):\n    return age >= 18\n\ndef idle():\n    {}\n"
    tests = "import own\n\ndef test_adult():\n    assert own.is_adult(19)\n"
    project.write(
        {"own.py": source.format(before), "test_own.py": tests, "sabot.toml": OPERATORS}
    ).sabot("run")
    project.write({"own.py": source.format(after)}).sabot("run")
    assert count_reused(project) == 0


def test_a_test_that_another_calls(project):
    tests = """
        import own
        def test_edge(age=19):
            assert own.is_adult(age)
        def test_inner():
            {}
        def test_outer():
            assert own.is_adult(30)
            test_inner()
    """
    project.write({"own.py": "def is_adult(age):\n    return age >= 18\n", "sabot.toml": OPERATORS})
    for body, status in (("assert own.is_adult(18)", "killed"), ("pass", "survived")):
        project.write({"test_own.py": tests.format(body)})
        project.sabot("run", "--test-command", "pytest -k 'not inner'")
        assert project.manifest["mutants"][0]["status"] == status


def test_nothing_has_changed(project):
    first = Model().write(project).sabot("run")
    before = project.manifest
    log = project.sabot("run").stderr
    assert "Baseline" in first.stderr
    assert "Baseline" not in log
    assert [each | {"reused": False} for each in project.manifest["mutants"]] == before["mutants"]
    assert retested(project) == set()
    assert "Baseline" in project.sabot("run", "--no-cache").stderr
    assert count_reused(project) == 0


@pytest.mark.parametrize("change", ["setting", "variable", "package", "interpreter", "link"])
def test_what_lies_outside_the_files(project, change):
    Model().write(project).write({"conftest.py": "import os; os.environ.get('SHOP_MODE')"})
    (project.outside / "data").write_text("one")
    (project.root / "data").symlink_to(project.outside / "data")
    project.env["PYTHONPATH"] = str(project.outside / "lib")
    (project.outside / "lib").mkdir()
    project.sabot("run", "--max-mutants=2")
    project.env["UNHEARD_OF"] = "1"
    project.sabot("run", "--max-mutants=2")
    assert count_reused(project) == 2
    if change == "variable":
        project.env["SHOP_MODE"] = "1"
    elif change == "package":
        (project.outside / "lib/other.py").touch()
    elif change == "interpreter":
        project.activate("oldest")
    elif change == "link":
        (project.outside / "data").write_text("two")
    project.sabot("run", "--max-mutants=2", *["--config.timeout_factor=6"] * (change == "setting"))
    assert count_reused(project) == 0


def test_the_old_killer_runs_first(project):
    tests = "import own\n" + "".join(
        f"def test_{n}(): assert own.is_adult(EDGE[{n}])\n" for n in range(9)
    )
    source = "def is_adult(age):\n    return age >= 18\n"
    for edges in ([19] * 8 + [18], [18] * 9):
        project.write({"own.py": source, "test_own.py": f"EDGE = {edges}\n{tests}"})
        project.sabot("run", "--operator=comparison-boundary")
        (mutant,) = project.manifest["mutants"]
        assert (mutant["reused"], mutant["killed_by"]) == (False, ["test_own.py::test_8"])


def test_committed_state_gives_a_clone_a_head_start(project):
    model = Model()
    model.write(project).write({".gitignore": ".coverage\n", ".coverage": "litter"})
    project.commit().sabot("run")
    project.commit()
    clone = replace(project, root=project.root.with_name("clone"))
    project.tool("git", "clone", "--quiet", ".", clone.root)
    assert {path.name for path in clone.root.glob(".sabot/*")} == {"state"}
    model.hidden[1] = 2
    model.write(clone).sabot("run")
    assert retested(clone) == {AT_IMPORT, "hidden1", "f1"}
    assert statuses(clone) == fresh_statuses(clone)


def test_state_changes_only_with_the_code_or_a_verdict(project):
    model = Model()
    model.write(project).sabot("run")
    model.tests[9] = (3, 3, True)
    model.write(project).sabot("run")
    before = state_of(project)
    project.sabot("run", "--no-cache")
    project.sabot("run", "own.py:1-12")
    project.activate("oldest").sabot("run")
    assert state_of(project) == before
    lines = before[project.root / ".sabot/state/verdicts/own.py.jsonl"].splitlines()
    assert [json.loads(line)["id"] for line in lines] == sorted(statuses(project))


def test_state_as_git_leaves_it(project):
    Model().write(project).sabot("run")
    expected, path = statuses(project), project.root / ".sabot/state/verdicts/own.py.jsonl"
    first, second, *rest = path.read_text().splitlines()
    path.write_bytes(
        "\r\n".join(["<<<<<<< ours", first[:90], "=======", second, ">>>>>>>", *rest]).encode()
    )
    shutil.rmtree(project.root / ".sabot/runs")
    (project.root / ".sabot/sabot.db").unlink()
    project.sabot("run")
    assert statuses(project) == expected
    assert count_reused(project) == len(expected) - 1
    assert "<<<" not in path.read_text()


def test_a_basis_whose_keys_a_formatter_has_sorted(project):
    Model().write(project).sabot("run")
    (path,) = project.root.glob(".sabot/state/bases/*")
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    shutil.rmtree(project.root / ".sabot/runs")
    (project.root / ".sabot/sabot.db").unlink()
    Model(hidden=[2, 1, 1, 1]).write(project).sabot("run")
    assert count_reused(project) == 0


def test_a_link_in_the_state_is_not_followed(project):
    (project.root / ".sabot/state").mkdir(parents=True)
    (project.root / ".sabot/state/verdicts").symlink_to(project.outside)
    assert "is a link" in Model().write(project).sabot("run", status=2).stderr
    assert [path.name for path in project.outside.iterdir()] == ["original"]


def test_a_database_of_format_1(project):
    project.copy("plain").sabot("apply", project.json("show", "mutations")[0]["id"])
    with closing(sqlite3.connect(project.root / ".sabot/sabot.db")) as database:
        database.executescript("DROP TABLE memories; DROP TABLE bases; PRAGMA user_version = 1")
    project.sabot("apply", "--undo")
    project.sabot("run")
    assert state_of(project)


@pytest.mark.parametrize("runner", ["pytest", slow("command")])
def test_a_killed_run_resumes(project, runner):
    Model().write(project).write(
        {"conftest.py": "import time\ndef pytest_runtest_call(): time.sleep(0.03)"}
    )
    with open(project.root / "sabot.toml", "a") as settings:
        settings.write(f'runner = "{runner}"\nmax_mutants = {16 if runner == "pytest" else 8}\n')
    start = time.monotonic()
    expected = fresh_statuses(project)
    seconds, chance = time.monotonic() - start, random.Random(5)
    for _ in range(4):
        with project.start("run") as process:
            time.sleep(chance.uniform(0.05, 0.7) * seconds)
            process.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
    project.sabot("run")
    assert statuses(project) == expected


def test_verdicts_outlive_a_killed_run(project):
    Model().write(project).write(
        {"stop.sh": 'grep -m 3 -c \'"verdict"\' > "$FIXTURE_OUTSIDE/seen"'}
    )
    slow = "import time\ndef pytest_runtest_call(): time.sleep(0.05)"
    with project.write({"conftest.py": slow}).start(
        "run", "--config.listeners=sh stop.sh"
    ) as process:
        seen = project.outside / "seen"
        while process.poll() is None and not (seen.exists() and seen.read_text()):
            time.sleep(0.005)
        process.kill()
    assert "Baseline" in project.sabot("run").stderr
    assert count_reused(project) >= 3


def test_two_runs_at_once(project):
    expected = fresh_statuses(Model().write(project))
    with project.start("run") as first, project.start("run", "--workers=1") as second:
        logs = first.communicate(), second.communicate()
    assert (first.returncode, second.returncode) == (0, 0), logs
    assert statuses(project) == expected
    shutil.rmtree(project.root / ".sabot/runs")
    project.sabot("run")
    assert (statuses(project), retested(project)) == (expected, set())
