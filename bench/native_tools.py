#!/usr/bin/env python3
"""Time sabot on Go, Rust, C and C++ projects beside a peer, and print the result as Markdown.

The peers are gremlins and cargo-mutants, which have to be on PATH, and sabot's own `command`
runner. A subject is a folder, and may go on with `:` and a pattern for the files to mutate.
"""

import json
import re
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

import duels
import tables
from measurements import Counts
from tools import Job, NarrowedSabot, Sabot, Tool

COLUMNS = ("subject", "runner", "sabot", "peer", "ratio", "in tests", "notes")


class Peer(Tool):
    name = "peer"


class Gremlins(Peer):
    # Its limit is a multiple of the time for coverage, which leaves none for a build.
    OPTIONS = ("--timeout-coefficient", "20")

    def commands(self, job: Job) -> list[list[str]]:
        sources = (str(path.relative_to(job.project)) for path in job.project.rglob("*.go"))
        others = [f"--exclude-files=^{name}$" for name in sources if name not in job.files]
        words = ["--workers", str(job.workers), "--output", str(job.report), *self.OPTIONS]
        return [["gremlins", "unleash", *words, *others]]

    def counts(self, job: Job) -> Counts:
        files = json.loads(job.report.read_bytes())["files"]
        of = Counter(mutant["status"] for file in files for mutant in file["mutations"])
        return Counts(of["KILLED"], of["TIMED OUT"], of["LIVED"])


class CargoMutants(Peer):
    good_exits = (0, 2, 3)

    def commands(self, job: Job) -> list[list[str]]:
        words = ["--jobs", str(job.workers), "--output", str(job.output)]
        return [["cargo", "mutants", *words, *(f"--file={name}" for name in job.files)]]

    def counts(self, job: Job) -> Counts:
        of = json.loads((job.output / "mutants.out/outcomes.json").read_bytes())
        return Counts(of["caught"], of["timeout"], of["missed"])


class Reference(Peer, Sabot):
    """All mutants would take hours. It does as many, at random, as fit into two minutes."""

    def commands(self, job: Job) -> list[list[str]]:
        (words,) = super().commands(job)
        return [[*words, "--runner=command", "--time-budget=2m"]]


class SabotLikeGremlins(NarrowedSabot):
    """With only the kinds of operator that gremlins has by default."""

    OPERATORS = (
        *("comparison-boundary", "comparison-negation", "increment"),
        *("arithmetic-operator", "unary-operator"),
    )


class SabotLikeCargoMutants(NarrowedSabot):
    """With only the kinds of operator that cargo-mutants has."""

    OPERATORS = (
        *SabotLikeGremlins.OPERATORS,
        *("logical-operator", "negation-removal", "bitwise-operator", "compound-assignment"),
        *("return-value", "body-removal", "arm-removal"),
    )


PEERS: dict[str, type[Peer]] = {"go": Gremlins, "cargo": CargoMutants, "cc": Reference}
NARROWED: dict[str, type[Sabot]] = {"go": SabotLikeGremlins, "cargo": SabotLikeCargoMutants}


def main() -> None:
    parser = duels.new_parser(__doc__, Peer.name)
    parser.add_argument("subjects", nargs="+", metavar="FOLDER[:PATTERN]")
    parser.add_argument(
        "--all-operators", action="store_true", help="sabot's, and not only the peer's kinds"
    )
    options = parser.parse_args()
    pairs: list[duels.Duel] = []
    runners: list[str] = []
    for subject in options.subjects:
        name, _, pattern = subject.partition(":")
        folder = Path(name)
        runners.append(json.loads(duels.ask(options.sabot, folder, "show", "config"))["runner"])
        files = [f for f in duels.files_to_mutate(options.sabot, folder) if re.search(pattern, f)]
        own = Sabot if options.all_operators else NARROWED.get(runners[-1], Sabot)
        pairs.append(duels.Duel(folder, files, own(), PEERS[runners[-1]]()))
    results = list(zip(pairs, runners, duels.fight(pairs, options), strict=True))
    rows = [[duel.folder.name, runner, *cells] for duel, runner, (_, cells) in results]
    for wanted in dict.fromkeys(runners):
        some = [ratio for _, runner, (ratio, _) in results if ratio and runner == wanted]
        mean = tables.times(geometric_mean(some) if some else None)
        rows.append(["geometric mean", wanted, "", "", mean, "", f"of {len(some)}"])
    print(tables.table(COLUMNS, rows))


if __name__ == "__main__":
    main()
