"""sabot beside one peer, each on a copy of a project that is ready to be tested."""

import argparse
import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import measurements
import tables
import trials
from measurements import Measurement
from processes import Launcher
from tools import Job, Sabot, Tool
from where_time_goes import spare_seconds, spent_by_kind

REPOSITORY = Path(__file__).resolve().parent.parent
MEMORY_LIMIT = 2**40


def ask(sabot: Path, folder: Path, *words: str) -> str:
    return subprocess.check_output([sabot, *words, "--format", "json"], cwd=folder, text=True)


class Duel(NamedTuple):
    folder: Path
    files: list[str]
    own: Sabot
    peer: Tool


def place_of(tool: Tool, duel: Duel, options: argparse.Namespace) -> tuple[Job, Launcher]:
    site = options.work.resolve() / duel.folder.name / tool.name
    job = Job(site / "project", site, duel.files, "", options.workers, options.sabot.resolve())
    return job, Launcher(job.project, os.environ, MEMORY_LIMIT, site / "stderr")


def copy_project(folder: Path, copy: Path) -> None:
    ignored = shutil.ignore_patterns(".sabot", ".vite*", ".cache", "target")
    shutil.copytree(folder, copy, symlinks=True, ignore=ignored)
    # Or some tests would load the original, and see no mutant.
    for link in filter(Path.is_symlink, copy.rglob("*")):
        if (target := link.readlink()).is_relative_to(folder):
            link.unlink()
            link.symlink_to(copy / target.relative_to(folder))


def measure(tool: Tool, duel: Duel, options: argparse.Namespace) -> Measurement:
    results = options.work / "results"
    result = Measurement(duel.folder.name, tool.name, options.workers, False, "", duel.files)
    if tool.name.removesuffix("-narrowed") not in options.tools:
        result.failure = "not run"
        return measurements.load(results, duel.folder.name, tool.name) or result
    job, launcher = place_of(tool, duel, options)
    shutil.rmtree(job.output, ignore_errors=True)
    copy_project(duel.folder.resolve(), job.project)
    launcher = replace(launcher, environment={**os.environ, "G_MESSAGES_DEBUG": "sabot"})
    try:
        tool.configure(job)
        trials.time_and_count(tool, job, launcher, options.time_limit, result)
        log = launcher.log.read_text(errors="replace")
        testing = sum(each.testing for some in spent_by_kind(log).values() for each in some)
        result.testing_share = testing / (result.workers * result.seconds + spare_seconds(log))
    except trials.RunError as error:
        result.failure = str(error)
    measurements.save(result, results)
    return result


def fight(duels: list[Duel], options: argparse.Namespace) -> list[tuple[float | None, list[str]]]:
    """For each, the ratio and the cells of a row. All are timed first, as a machine drifts."""
    runs = [(measure(duel.own, duel, options), measure(duel.peer, duel, options)) for duel in duels]
    for duel, (own, _) in zip(duels, runs, strict=True):
        if not (own.failure or own.verification or options.no_verify):
            own.verification = trials.verify(*place_of(duel.own, duel, options))
            measurements.save(own, options.work / "results")
    return [compare(*pair) for pair in runs]


def describe(run: Measurement) -> str:
    figures = f"{run.counts.decided} mutants, {run.seconds:.1f} s, {run.peak_bytes / 2**20:.0f} MB"
    return run.failure or figures


def new_parser(description: str | None, peer: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--work", type=Path, required=True, metavar="DIR", help="for the copies")
    add("--sabot", type=Path, default=REPOSITORY / "build" / "sabot", help="(build/sabot)")
    names = [Sabot.name, peer]
    add("--tools", nargs="*", choices=names, default=names, help="of others, the last run counts")
    add("--workers", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    add("--time-limit", type=int, default=900, metavar="S", help="for each run (%(default)s)")
    add("--no-verify", action="store_true", help="skip `sabot verify` after sabot's runs")
    return parser


def files_to_mutate(sabot: Path, folder: Path) -> list[str]:
    return sorted({each["file"] for each in json.loads(ask(sabot, folder, "show", "mutations"))})


def compare(own: Measurement, peer: Measurement) -> tuple[float | None, list[str]]:
    """The ratio, and the cells of a row."""
    ratio = None if own.failure or own.void or peer.failure else own.rate / peer.rate
    share = f"{own.testing_share:.0%}" if own.seconds else ""
    cells = [
        describe(own),
        describe(peer),
        tables.times(ratio),
        share,
        tables.verdict(own.verification),
    ]
    return ratio, cells
