"""One timed run of one tool on one subject."""

import json
import random
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from measurements import Measurement, Verification
from processes import Launcher
from subjects import SetupError, Subject
from tools import Job, Mutant, Sabot, Tool
from workdir import Workdir

VERIFY = ("verify", "--sample", "200", "--time-budget", "10m", "--format", "json")
# Twice the budget: the baseline and the mutants under way come on top of it.
VERIFY_TIME_LIMIT = 1200
VERIFY_FIELDS = ("checked", "disagreements", "cut_short", "unsteady")
SURVIVORS_RETRIED = 20
RETRY_TIME_LIMIT = 60
UNREADABLE = (OSError, ValueError, KeyError, TypeError)


@dataclass(frozen=True)
class Settings:
    sabot: Path
    workers: int
    time_limit: float
    memory_limit: int
    verify: bool


class RunError(Exception):
    """The tool gave no figure. The message goes into the table."""


def measure(tool: Tool, subject: Subject, work: Workdir, settings: Settings) -> Measurement:
    result = Measurement(
        subject.name, tool.name, settings.workers, subject.slow_suite, subject.tests
    )
    try:
        _measure(tool, subject, work, settings, result)
    except (SetupError, OSError) as error:
        result.failure = f"cannot run: {error}"
    except RunError as error:
        result.failure = str(error)
    return result


def _measure(
    tool: Tool, subject: Subject, work: Workdir, settings: Settings, result: Measurement
) -> None:
    site = work.prepare(subject, tool.name, tool.requirements)
    result.files = subject.files(site.project)
    job = Job(
        site.project, site.output, result.files, subject.tests, result.workers, settings.sabot
    )
    tool.configure(job)
    # Not under the work folder: tools put sockets here, and a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        environment = site.environment(subject, scratch) | tool.environment(job)
        launcher = Launcher(job.project, environment, settings.memory_limit, job.output / "stderr")
        time_and_count(tool, job, launcher, settings.time_limit, result)
        _retry_survivors(tool.survivors(job), job, launcher, result)
        if settings.verify and isinstance(tool, Sabot):
            result.verification = verify(job, launcher)


def time_and_count(
    tool: Tool, job: Job, launcher: Launcher, limit: float, result: Measurement
) -> None:
    for command in tool.commands(job):
        usage = launcher.run(command, limit - result.seconds, job.stdout)
        result.seconds += usage.seconds
        result.peak_bytes = max(result.peak_bytes, usage.peak_bytes)
        if usage.exit_status is None:
            raise RunError(f"over the time limit of {limit:g} s")
        if usage.exit_status not in tool.good_exits:
            cause = _last_line(launcher.log) or _last_line(job.stdout)
            raise RunError(f"cannot run: exit status {usage.exit_status}: {cause}")
    try:
        result.counts = tool.counts(job)
    except UNREADABLE as error:
        raise RunError(f"cannot run: its results are unreadable: {error!r}") from error
    if flaw := result.counts.flaw():
        raise RunError(f"cannot run: {flaw}")


def _retry_survivors(
    survivors: list[Mutant], job: Job, launcher: Launcher, result: Measurement
) -> None:
    if not survivors:
        return
    launcher = replace(launcher, log=job.output / "retries")
    if not _tests_pass(launcher):
        raise RunError("cannot run: the unmutated tests fail after its run")
    sample = random.Random(0).sample(survivors, min(SURVIVORS_RETRIED, len(survivors)))
    result.survivors_retried = len(sample)
    result.false_survivors = sum(not _survives(mutant, launcher) for mutant in sample)


def _survives(mutant: Mutant, launcher: Launcher) -> bool:
    original = mutant.file.read_bytes()
    try:
        edited = original[: mutant.start] + mutant.replacement.encode() + original[mutant.end :]
        _write_source(mutant.file, edited)
        return _tests_pass(launcher)
    finally:
        _write_source(mutant.file, original)


def _write_source(file: Path, text: bytes) -> None:
    file.write_bytes(text)
    # Python trusts cached bytecode when the size and the second of the last change both match.
    for cached in file.parent.glob(f"__pycache__/{file.stem}.*.pyc"):
        cached.unlink()


def _tests_pass(launcher: Launcher) -> bool:
    return launcher.run(["python", "-m", "pytest", "-xq"], RETRY_TIME_LIMIT).exit_status == 0


def verify(job: Job, launcher: Launcher) -> Verification:
    launcher = replace(launcher, log=job.output / "verify.stderr")
    answer = job.output / "verify.json"
    status = launcher.run([str(job.sabot), *VERIFY], VERIFY_TIME_LIMIT, answer).exit_status
    if status is None:
        return Verification(failure=f"over the time limit of {VERIFY_TIME_LIMIT} s")
    if status not in (0, 1):
        return Verification(failure=f"exit status {status}: {_last_line(launcher.log)}")
    # Exit status 1 is a disagreement whatever the answer says.
    try:
        found = json.loads(answer.read_bytes())
        checked, disagreements, cut_short, unsteady = (int(found[key]) for key in VERIFY_FIELDS)
    except UNREADABLE as error:
        return Verification(disagreements=status, failure=f"unreadable answer: {error!r}")
    return Verification(checked, max(disagreements, status), cut_short, unsteady)


def _last_line(file: Path) -> str:
    return file.read_text(errors="replace").strip().rpartition("\n")[2].strip()[:200]
