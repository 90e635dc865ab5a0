#!/usr/bin/env python3
"""Time sabot beside StrykerJS on JavaScript projects, and print the result as Markdown.

Each folder is a project whose packages are installed. Each tool gets a copy of it, and mutates the
files that sabot would. Needs Linux, npm's registry, and Node 22 or newer on PATH.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

import duels
import tables
import trials
from measurements import Counts
from tools import Job, Sabot, Tool

# By framework: Stryker's plugin, and the version of that and of its core.
PLUGINS = {
    "vitest": ("vitest", "10.3.0"),
    "jest": ("jest", "10.1.1"),
    "mocha": ("mocha", "10.1.1"),
    "node": ("tap", "10.0.0"),
}
NPM_INSTALL = ("npm", "install", "--no-save", "--no-audit", "--legacy-peer-deps")
PNPM_INSTALL = ("pnpm", "add", "--save-dev", "--ignore-scripts", "--reporter=silent")
COLUMNS = ("subject", "framework", "sabot", "StrykerJS", "ratio", "in tests", "notes")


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


def main() -> None:
    parser = duels.new_parser(__doc__, Stryker.name)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    rows: list[list[str]] = []
    ratios: dict[str, list[float]] = {}
    frameworks = [
        json.loads(duels.ask(options.sabot, folder, "show", "config"))["runner"]
        for folder in options.folders
    ]
    pairs = [
        duels.Duel(
            folder, duels.files_to_mutate(options.sabot, folder), Sabot(), Stryker(framework)
        )
        for folder, framework in zip(options.folders, frameworks, strict=True)
    ]
    for duel, framework, (ratio, cells) in zip(
        pairs, frameworks, duels.fight(pairs, options), strict=True
    ):
        ratios.setdefault(framework, []).extend(filter(None, [ratio]))
        rows.append([duel.folder.name, framework, *cells])
    for framework, some in ratios.items():
        mean = tables.times(geometric_mean(some) if some else None)
        rows.append(["geometric mean", framework, "", "", mean, "", f"of {len(some)}"])
    print(tables.table(COLUMNS, rows))


if __name__ == "__main__":
    main()
