#!/usr/bin/env python3
"""Time `sabot show mutations` on a folder of source code, and print its size and peak memory."""

import argparse
import json
import resource
import subprocess
import time
from functools import partial
from pathlib import Path

SABOT = Path(__file__).resolve().parent.parent / "build" / "sabot"
# With a test command, no language is left out for want of tests.
FLAGS = ("--test-command", "true")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("languages", nargs="+", help="those whose lines are counted and mutated")
    options = parser.parse_args()
    flags = (*FLAGS, "--language", ",".join(options.languages))
    start = time.monotonic()
    listing = [str(SABOT), "show", "mutations", *flags]
    with subprocess.Popen(listing, cwd=options.folder, stdout=subprocess.PIPE) as sabot:
        assert sabot.stdout
        mutants = sum(block.count(b"\n") for block in iter(partial(sabot.stdout.read, 2**20), b""))
    seconds = time.monotonic() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    lines = 0
    for language in options.languages:
        command = [str(SABOT), "show", "files", language, "--format", "json", *flags]
        for path in json.loads(subprocess.check_output(command, cwd=options.folder)):
            lines += (options.folder / path).read_bytes().count(b"\n")
    print(f"{lines} lines, {mutants} mutants: {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
