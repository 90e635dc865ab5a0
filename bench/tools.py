"""How each mutation tester is installed, started and read."""

import json
import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measurements import Counts
from subjects import common_folder

COVERAGE = ("coverage==7.18.1", "pytest-cov==7.1.0")


@dataclass(frozen=True)
class Job:
    project: Path
    output: Path
    files: list[str]
    tests: str
    workers: int
    sabot: Path

    @property
    def stdout(self) -> Path:
        return self.output / "stdout"

    @property
    def report(self) -> Path:
        return self.output / "report.json"


@dataclass(frozen=True)
class Mutant:
    file: Path
    start: int
    end: int
    replacement: str


class Tool(ABC):
    name: str
    requirements: tuple[str, ...] = ()
    # Some tools exit with 1 when a mutant survives.
    good_exits: tuple[int, ...] = (0,)

    def configure(self, job: Job) -> None:  # noqa: B027
        """Write the settings that the tool does not take on its command line."""

    def environment(self, job: Job) -> dict[str, str]:
        return {}

    @abstractmethod
    def commands(self, job: Job) -> list[list[str]]:
        """The steps of a first run, all of which are timed."""

    @abstractmethod
    def counts(self, job: Job) -> Counts: ...

    def survivors(self, job: Job) -> list[Mutant]:
        """The survivors to try again on disk, for a tool known to hide mutants from tests."""
        return []


class Sabot(Tool):
    name = "sabot"

    def commands(self, job: Job) -> list[list[str]]:
        is_default = job.workers == len(os.sched_getaffinity(0))
        limit = [] if is_default else ["--workers", str(job.workers)]
        return [[str(job.sabot), "run", *limit, *job.files]]

    def counts(self, job: Job) -> Counts:
        summary = Counter(_read(job.project / ".sabot" / "runs" / "latest.json")["summary"])
        errors = summary["error"] + summary["pending"]
        return Counts(summary["killed"], summary["timeout"], summary["survived"], errors)


class NarrowedSabot(Sabot):
    """With only the kinds of operator that moonbuggy has, since that makes far fewer mutants."""

    name = "sabot-narrowed"
    OPERATORS: tuple[str, ...] = (
        *("comparison-boundary", "comparison-negation", "logical-operator", "condition"),
        *("arithmetic-operator", "compound-assignment", "boolean", "number"),
    )

    def commands(self, job: Job) -> list[list[str]]:
        (command,) = super().commands(job)
        return [[*command, f"--config.operators={json.dumps(self.OPERATORS)}"]]


class Mutmut(Tool):
    name = "mutmut"
    requirements = ("mutmut==3.10.0",)

    # From the exit statuses that mutmut stores, as mutmut.stats reads them.
    KILLED = (1, 3, -9, -11)
    TIMEOUT = (36, 24, -24, 152, 255)
    NOT_RUN = (5, 33, 34, 37)

    def configure(self, job: Job) -> None:
        roots = sorted({Path(file).parts[0] for file in job.files})
        # mutmut runs the tests in a copy that holds only what it is told of.
        rest = sorted({path.name for path in job.project.iterdir()} - set(roots))
        settings = {
            "source_paths": roots,
            "only_mutate": job.files,
            "also_copy": rest,
            "pytest_add_cli_args_test_selection": [job.tests],
        }
        with (job.project / "setup.cfg").open("a", encoding="utf-8") as file:
            file.write("\n[mutmut]\n")
            for key, values in settings.items():
                file.write("\n    ".join([f"{key} =", *values]) + "\n")

    def commands(self, job: Job) -> list[list[str]]:
        return [["mutmut", "run", "--max-children", str(job.workers)]]

    def counts(self, job: Job) -> Counts:
        exits: Counter[int | None] = Counter()
        for file in job.files:
            exits.update(
                _read(job.project / "mutants" / f"{file}.meta")["exit_code_by_key"].values()
            )
        killed, timeout, not_run = (
            sum(exits[status] for status in group)
            for group in (self.KILLED, self.TIMEOUT, self.NOT_RUN)
        )
        errors = exits.total() - killed - timeout - not_run - exits[0]
        return Counts(killed, timeout, exits[0], errors)


class Fermut(Tool):
    name = "fermut"
    requirements = ("fermut==0.12.0", *COVERAGE)

    def commands(self, job: Job) -> list[list[str]]:
        source = common_folder(job.files)
        return [
            ["fermut", "coverage", "--source", source, "--tests", job.tests],
            [
                *("fermut", "run", *job.files, "--tests", job.tests, "--jobs", str(job.workers)),
                *("--no-fail", "--json", str(job.report)),
            ],
        ]

    def counts(self, job: Job) -> Counts:
        summary = _read(job.report)["summary"]
        # fermut looks for equivalent mutants among those that have run and survived.
        survived = summary["survived"] + summary["equivalent"]
        return Counts(summary["killed"], summary["timed_out"], survived, summary["errored"])


class Irradiate(Tool):
    name = "irradiate"
    requirements = ("irradiate==0.4.3",)

    def commands(self, job: Job) -> list[list[str]]:
        return [
            [
                *("irradiate", "run", *job.files, "--tests-dir", job.tests),
                *("--workers", str(job.workers), "--report", "json", "--output", str(job.report)),
            ]
        ]

    def counts(self, job: Job) -> Counts:
        files = _read(job.report)["files"].values()
        found = Counter(mutant["status"] for file in files for mutant in file["mutants"])
        return Counts(found["Killed"], found["Timeout"], found["Survived"], found["RuntimeError"])


class Moonbuggy(Tool):
    name = "moonbuggy"
    requirements = ("moonbuggy==0.2.0", *COVERAGE)
    good_exits = (0, 1)

    def commands(self, job: Job) -> list[list[str]]:
        source = ("--source", common_folder(job.files))
        return [
            ["moonbuggy", *source, "--jobs", str(job.workers), *_repeat("--include", job.files)]
        ]

    def counts(self, job: Job) -> Counts:
        found = _read(job.project / ".moonbuggy" / "summary.json")["counts"]
        killed = found["killed"] + found["killed_by_error"]
        return Counts(killed, found["timeout"], found["survived"], found["suspicious"])


class Fest(Tool):
    name = "fest-mutate"
    requirements = ("fest-mutate==0.1.3", *COVERAGE)

    def configure(self, job: Job) -> None:
        (job.project / ".tmp").mkdir(exist_ok=True)

    def environment(self, job: Job) -> dict[str, str]:
        # pytest takes the path of fest's socket for a test path and seeks its root from there.
        # With the socket outside the project no test id matches, and every mutant survives.
        return {"TMPDIR": str(job.project / ".tmp")}

    def commands(self, job: Job) -> list[list[str]]:
        sources = _repeat("--source", job.files)
        return [["fest", "run", *sources, "--workers", str(job.workers), "--output", "json"]]

    def counts(self, job: Job) -> Counts:
        found = _read(job.stdout)
        return Counts(found["killed"], found["timeouts"], found["survived"], found["errors"])

    def survivors(self, job: Job) -> list[Mutant]:
        # fest executes the mutated module again, which `from module import name` never notices.
        results = _read(job.stdout)["results"]
        return [self._mutant(each["mutant"]) for each in results if each["status"] == "Survived"]

    @staticmethod
    def _mutant(found: Any) -> Mutant:
        start, end = found["byte_offset"], found["byte_offset"] + found["byte_length"]
        return Mutant(Path(found["file_path"]), start, end, found["mutated_text"])


TOOLS: dict[str, Tool] = {
    tool.name: tool
    for tool in (Sabot(), NarrowedSabot(), Mutmut(), Fermut(), Irradiate(), Moonbuggy(), Fest())
}


def _read(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _repeat(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]
