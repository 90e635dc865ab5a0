#!/usr/bin/env python3
"""Add up a run's trials by kind, and print the result as Markdown.

usage: G_MESSAGES_DEBUG=sabot sabot run 2>&1 | python3 bench/where_time_goes.py
"""

import os
import re
import sys
import time
from collections import defaultdict
from typing import NamedTuple

TRIAL = re.compile(r"DEBUG: \S+ trial (.*)")
PREPARING = re.compile(r"DEBUG: \S+ (placed|loaded|started|built) seconds=(\S+)")
SPARE = re.compile(r"DEBUG: \S+ spare seconds=(\S+)")
PREPARATIONS = {
    "placed": "compiling a mutant",
    "loaded": "loading the tests that are kept",
    "started": "starting the framework",
    "built": "building the project",
}


class Spent(NamedTuple):
    seconds: float
    testing: float


def kind_of(trial: dict[str, str]) -> str:
    who = "control" if trial["id"] == "-" else "mutant"
    if trial["load"] == "survey":
        return "baseline"
    where = "reference" if trial["runner"] == "command" else f"{trial['load']} load"
    extent = "whole suite" if trial["tests"] == "all" else "chosen tests"
    end = f"cut by {trial['reason']}" if trial["result"] == "cut" else trial["result"]
    return f"{who}, {where}, {extent}, {end}"


def spent_by_kind(log: str) -> dict[str, list[Spent]]:
    kinds: defaultdict[str, list[Spent]] = defaultdict(list)
    for line in TRIAL.findall(log):
        trial = dict(re.findall(r"(\w+)=(\S+)", line))
        kinds[kind_of(trial)].append(Spent(float(trial["seconds"]), float(trial["testing"])))
    for word, number in PREPARING.findall(log):
        kinds[PREPARATIONS[word]].append(Spent(float(number), float(number)))
    return kinds


def spare_seconds(log: str) -> float:
    return sum(map(float, SPARE.findall(log)))


def main() -> None:
    start = time.monotonic()
    log = sys.stdin.read()
    kinds = spent_by_kind(log)
    # A worker for each core, from the start of the run to its end, and the spare ones at work.
    total = (time.monotonic() - start) * len(os.sched_getaffinity(0)) + spare_seconds(log)
    rows = sorted(kinds.items(), key=lambda row: -sum(each.seconds for each in row[1]))
    rows.append(("all", [each for _, some in rows for each in some]))
    print("| work | count | each | of the run | in tests and compiler |\n|---|--:|--:|--:|--:|")
    for kind, some in rows:
        seconds, testing = map(sum, zip(*some, strict=True))
        mean = f"{1000 * seconds / len(some):.1f} ms"
        print(f"| {kind} | {len(some)} | {mean} | {seconds / total:.0%} | {testing / total:.0%} |")


if __name__ == "__main__":
    main()
