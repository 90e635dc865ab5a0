#!/usr/bin/env python3
"""Time sabot beside StrykerJS on JavaScript projects, and print the result as Markdown.

Each folder is a project whose packages are installed. Each tool gets a copy of it, and mutates the
files that sabot would. Needs Linux, npm's registry, and Node 22 or newer on PATH.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

import measurements
import tables
import trials
from measurements import Counts, Measurement
from processes import Launcher
from tools import Job, Sabot, Tool

REPOSITORY = Path(__file__).resolve().parent.parent
# By framework: Stryker's plugin, and the version of that and of its core.
PLUGINS = {
    "vitest": ("vitest", "10.3.0"),
    "jest": ("jest", "10.1.1"),
    "mocha": ("mocha", "10.1.1"),
    "node": ("tap", "10.0.0"),
}
NPM_INSTALL = ("npm", "install", "--no-save", "--no-audit", "--legacy-peer-deps")
PNPM_INSTALL = ("pnpm", "add", "--save-dev", "--ignore-scripts", "--reporter=silent")
MEMORY_LIMIT = 2**40
COLUMNS = ("subject", "framework", "sabot", "StrykerJS", "ratio", "notes")


class Stryker(Tool):
    name = "stryker"

    def __init__(self, framework: str) -> None:
        self.plugin, self.version = PLUGINS[framework]

    def configure(self, job: Job) -> None:
        names = ("core", f"{self.plugin}-runner")
        packages = [f"@stryker-mutator/{name}@{self.version}" for name in names]
        install = PNPM_INSTALL if (job.project / "node_modules/.pnpm").is_dir() else NPM_INSTALL
        if subprocess.run([*install, *packages], cwd=job.project, stdout=sys.stderr).returncode:
            raise trials.RunError("cannot be installed")
        settings = {
            "testRunner": self.plugin,
            "plugins": [f"@stryker-mutator/{self.plugin}-runner"],
            "mutate": job.files,
            "concurrency": job.workers,
            "reporters": ["json"],
            "jsonReporter": {"fileName": str(job.report)},
        }
        (job.project / "stryker.config.json").write_text(json.dumps(settings))

    def commands(self, job: Job) -> list[list[str]]:
        return [["node_modules/.bin/stryker", "run"]]

    def counts(self, job: Job) -> Counts:
        files = json.loads(job.report.read_bytes())["files"].values()
        of = Counter(mutant["status"] for file in files for mutant in file["mutants"])
        return Counts(of["Killed"], of["Timeout"], of["Survived"], of["RuntimeError"])


def ask(sabot: Path, folder: Path, *words: str) -> str:
    return subprocess.check_output([sabot, *words, "--format", "json"], cwd=folder, text=True)


def measure(tool: Tool, folder: Path, files: list[str], options: argparse.Namespace) -> Measurement:
    results = options.work / "results"
    result = Measurement(folder.name, tool.name, options.workers, False, "", files)
    if tool.name not in options.tools:
        result.failure = "not run"
        return measurements.load(results, folder.name, tool.name) or result
    site = options.work.resolve() / folder.name / tool.name
    shutil.rmtree(site, ignore_errors=True)
    ignored = shutil.ignore_patterns(".sabot", ".vite*", ".cache")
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


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER")
    add("--work", type=Path, required=True, metavar="DIR", help="for the copies")
    add("--sabot", type=Path, default=REPOSITORY / "build" / "sabot", help="(build/sabot)")
    names = [Sabot.name, Stryker.name]
    add("--tools", nargs="+", choices=names, default=names, help="the other's last run is shown")
    add("--workers", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    add("--time-limit", type=int, default=900, metavar="S", help="for each run (%(default)s)")
    add("--no-verify", action="store_true", help="skip `sabot verify` after sabot's runs")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    rows: list[list[str]] = []
    ratios: dict[str, list[float]] = {}
    for folder in options.folders:
        framework = json.loads(ask(options.sabot, folder, "show", "config"))["runner"]
        mutants = json.loads(ask(options.sabot, folder, "show", "mutations"))
        files = sorted({mutant["file"] for mutant in mutants})
        own, peer = (
            measure(each, folder, files, options) for each in (Sabot(), Stryker(framework))
        )
        ratio = None if own.failure or own.void or peer.failure else own.rate / peer.rate
        ratios.setdefault(framework, []).extend(filter(None, [ratio]))
        figures = [describe(own), describe(peer), tables.times(ratio)]
        rows.append([folder.name, framework, *figures, tables.verdict(own.verification)])
        print(*rows[-1], sep="; ", file=sys.stderr)
    for framework, some in ratios.items():
        mean = tables.times(geometric_mean(some) if some else None)
        rows.append(["geometric mean", framework, "", "", mean, f"of {len(some)}"])
    print(tables.table(COLUMNS, rows))


if __name__ == "__main__":
    main()
