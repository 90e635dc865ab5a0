"""sabot beside one peer, each on a copy of a project that is ready to be tested."""

import argparse
import json
import os
import shutil
import subprocess
from pathlib import Path

import measurements
import tables
import trials
from measurements import Measurement
from processes import Launcher
from tools import Job, Sabot, Tool

REPOSITORY = Path(__file__).resolve().parent.parent
MEMORY_LIMIT = 2**40


def ask(sabot: Path, folder: Path, *words: str) -> str:
    return subprocess.check_output([sabot, *words, "--format", "json"], cwd=folder, text=True)


def measure(tool: Tool, folder: Path, files: list[str], options: argparse.Namespace) -> Measurement:
    results = options.work / "results"
    result = Measurement(folder.name, tool.name, options.workers, False, "", files)
    if tool.name.removesuffix("-narrowed") not in options.tools:
        result.failure = "not run"
        return measurements.load(results, folder.name, tool.name) or result
    site = options.work.resolve() / folder.name / tool.name
    shutil.rmtree(site, ignore_errors=True)
    ignored = shutil.ignore_patterns(".sabot", ".vite*", ".cache", "target")
    project = shutil.copytree(folder, site / "project", symlinks=True, ignore=ignored)
    job = Job(project, site, files, "", options.workers, options.sabot.resolve())
    launcher = Launcher(project, os.environ, MEMORY_LIMIT, site / "stderr")
    try:
        tool.configure(job)
        trials.time_and_count(tool, job, launcher, options.time_limit, result)
    except trials.RunError as error:
        result.failure = str(error)
    if isinstance(tool, Sabot) and not (result.failure or options.no_verify):
        result.verification = trials.verify(job, launcher)
    measurements.save(result, results)
    return result


def describe(run: Measurement) -> str:
    figures = f"{run.counts.decided} mutants, {run.seconds:.1f} s, {run.peak_bytes / 2**20:.0f} MB"
    return run.failure or figures


def new_parser(description: str | None, peer: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--work", type=Path, required=True, metavar="DIR", help="for the copies")
    add("--sabot", type=Path, default=REPOSITORY / "build" / "sabot", help="(build/sabot)")
    names = [Sabot.name, peer]
    add("--tools", nargs="+", choices=names, default=names, help="the other's last run is shown")
    add("--workers", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    add("--time-limit", type=int, default=900, metavar="S", help="for each run (%(default)s)")
    add("--no-verify", action="store_true", help="skip `sabot verify` after sabot's runs")
    return parser


def files_to_mutate(sabot: Path, folder: Path) -> list[str]:
    return sorted({each["file"] for each in json.loads(ask(sabot, folder, "show", "mutations"))})


def compare(own: Measurement, peer: Measurement) -> tuple[float | None, list[str]]:
    """The ratio, and the cells of a row."""
    ratio = None if own.failure or own.void or peer.failure else own.rate / peer.rate
    cells = [describe(own), describe(peer), tables.times(ratio), tables.verdict(own.verification)]
    return ratio, cells
