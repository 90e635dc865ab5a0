#!/usr/bin/env python3
"""Add up a run's trials by kind, and print the result as Markdown.

usage: G_MESSAGES_DEBUG=sabot sabot run 2>&1 | python3 bench/where_time_goes.py
"""

import re
import sys
from collections import defaultdict

TRIAL = re.compile(
    r"trial runner=(\S+) load=(\S+) tests=(\S+) result=(\S+) reason=(\S+) seconds=(\S+) id=(\S+)"
)


def kind_of(runner: str, load: str, tests: str, result: str, reason: str, mutant: str) -> str:
    who = "control" if mutant == "-" else "mutant"
    where = "reference" if runner == "command" else f"{load} load"
    extent = "whole suite" if tests == "all" else "chosen tests"
    return f"{who}, {where}, {extent}, {f'cut by {reason}' if result == 'cut' else result}"


def main() -> None:
    times: defaultdict[str, list[float]] = defaultdict(list)
    for runner, load, tests, result, reason, seconds, mutant in TRIAL.findall(sys.stdin.read()):
        times[kind_of(runner, load, tests, result, reason, mutant)].append(float(seconds))
    total = sum(map(sum, times.values()))
    print("| trials | count | each | in all | share |\n|---|--:|--:|--:|--:|")
    for kind, each in sorted(times.items(), key=lambda item: -sum(item[1])):
        spent = sum(each)
        mean = 1000 * spent / len(each)
        print(f"| {kind} | {len(each)} | {mean:.1f} ms | {spent:.1f} s | {spent / total:.0%} |")


if __name__ == "__main__":
    main()
