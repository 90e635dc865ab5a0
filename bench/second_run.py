#!/usr/bin/env python3
"""Time a first run, a second with nothing changed, and one after each of some small edits.

An edit adds a comment to the end of a line, which should lie within a function or a test, and
not be its last: a comment there counts as top-level code. It is made in FOLDER itself, and taken
back; FOLDER/.sabot is replaced. The result is printed as Markdown.
"""

import argparse
import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tables

REPOSITORY = Path(__file__).resolve().parent.parent
COLUMNS = ("run", "mutants", "reused", "wall time", "of the first")


@contextmanager
def edited(folder: Path, place: str) -> Iterator[None]:
    name, _, line = place.rpartition(":")
    path = folder / name
    original = path.read_bytes()
    lines = original.split(b"\n")
    lines[int(line) - 1] += b"  # edited" if path.suffix == ".py" else b" // edited"
    path.write_bytes(b"\n".join(lines))
    try:
        yield
    finally:
        path.write_bytes(original)


def time_run(command: list[str], folder: Path) -> tuple[int, int, float]:
    start = time.monotonic()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds = time.monotonic() - start
    mutants = json.loads((folder / ".sabot/runs/latest.json").read_bytes())["mutants"]
    tested = [each for each in mutants if each["status"] != "ignored"]
    return len(tested), sum(each["reused"] for each in tested), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("edits", nargs="*", metavar="FILE:LINE")
    parser.add_argument("--mutate", nargs="+", default=[], metavar="PATH")
    parser.add_argument("--sabot", type=Path, default=REPOSITORY / "build" / "sabot")
    options = parser.parse_args()
    command = [str(options.sabot.resolve()), "run", *options.mutate]
    store, first = options.folder / ".sabot", options.folder / ".sabot/first"
    shutil.rmtree(store, ignore_errors=True)
    runs = {name: time_run(command, options.folder) for name in ("first", "nothing changed")}
    shutil.copy(store / "sabot.db", first)
    for place in options.edits:
        shutil.copy(first, store / "sabot.db")
        with edited(options.folder, place):
            runs[place] = time_run(command, options.folder)
    rows = [
        [name, str(count), str(reused), f"{seconds:.2f} s", f"{seconds / runs['first'][2]:.1%}"]
        for name, (count, reused, seconds) in runs.items()
    ]
    print(tables.table(COLUMNS, rows))


if __name__ == "__main__":
    main()
