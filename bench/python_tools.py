#!/usr/bin/env python3
"""Time sabot beside the mutation testers for Python, and print the result as Markdown.

Every tool gets a fresh copy of the subject, a virtual environment of its own, and the same
files, tests and number of workers. All of its commands are timed, a coverage pass included.
Only mutants that a test reached and that built are counted, as the tool itself reports them.
Memory is the proportional set size of the whole process tree, sampled twice a second.
A figure that is struck through is void, and no ratio rests on it.

Each measurement is stored, and the table shows the latest of every tool, not only of those
that have just run. Needs Linux, and pip's access to PyPI the first time.
"""

import argparse
import os
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import measurements
import subjects
import tables
import trials
from measurements import Measurement
from subjects import SetupError, Subject
from tools import TOOLS, Sabot
from workdir import Workdir

REPOSITORY = Path(__file__).resolve().parent.parent
STOCK = {subject.name: subject for subject in subjects.STOCK}
EPILOG = """\
examples:
  %(prog)s --work DIR                                   every tool on every stock subject
  %(prog)s --work DIR --tools sabot --no-verify         time sabot again, beside stored peers
  %(prog)s --work DIR --table                           only print what is stored
  %(prog)s --work DIR ../shop --mutate shop/cart.py     a project of your own

in the work folder:
  results/SUBJECT/TOOL.json     the latest measurement
  sites/SUBJECT/TOOL/           project/ (the copy), venv/, and output/ (what the tool printed)

exit status:
  0 done; 1 a run of sabot in the table failed, or failed verification; 2 bad usage
"""


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    try:
        chosen = choose_subjects(options)
        check_paths(options)
        work = Workdir.open(options.work.resolve(), find_python(options.python))
        if options.prepare:
            prepare(chosen, options.tools, work)
            return 0
    except SetupError as error:
        parser.error(str(error))
    if not options.table:
        run(chosen, options.tools, work, make_settings(options))
    results = stored(chosen, work)
    print(tables.render(results))
    return int(any(is_bad_sabot_run(result) for result in results))


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EPILOG, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_choices(parser)
    add_run_options(parser)
    add_folder_options(parser)
    return parser


def add_choices(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--work", type=Path, required=True, metavar="DIR", help="outside the repository; reused")
    for option, names in (("--tools", list(TOOLS)), ("--subjects", list(STOCK))):
        add(option, nargs="+", choices=names, metavar="NAME", help=f"of {', '.join(names)} (all)")
    parser.set_defaults(tools=list(TOOLS))
    add = parser.add_mutually_exclusive_group().add_argument
    add("--table", action="store_true", help="run nothing; print the stored measurements")
    add("--prepare", action="store_true", help="only make the copies and the environments")


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("runs").add_argument
    cores = len(os.sched_getaffinity(0))
    add("--sabot", type=Path, default=REPOSITORY / "build" / "sabot", help="(build/sabot)")
    add("--python", help="runs the tools and tests; moonbuggy needs 3.12 (as last time, or this)")
    add("--workers", type=positive, default=cores, metavar="N", help="for each tool (%(default)s)")
    add("--time-limit", type=positive, default=900, metavar="S", help="for each run (%(default)s)")
    add("--memory-limit", type=positive, default=4096, metavar="MB", help="a process (%(default)s)")
    add("--no-verify", action="store_true", help="skip `sabot verify` after sabot's runs")


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("projects of your own").add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="replace the stock subjects")
    add("--mutate", nargs="+", default=[], metavar="PATH", help="(src/, or else the packages)")
    add("--tests", default="tests", metavar="PATH", help="the folder of tests (%(default)s)")
    add("--install", nargs="+", default=[], metavar="PACKAGE", help="what else the tests need")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def find_python(name: str | None) -> str | None:
    if name is None:
        return None
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        raise SetupError(f"--python: {name} is not a program")
    return os.path.abspath(found)


def choose_subjects(options: argparse.Namespace) -> list[Subject]:
    if not options.folders and (options.mutate or options.install or options.tests != "tests"):
        raise SetupError("--mutate, --tests and --install need a FOLDER")
    names = options.subjects or ([] if options.folders else STOCK)
    chosen = [STOCK[name] for name in dict.fromkeys(names)] + [
        subjects.from_folder(folder, options.mutate, options.tests, options.install)
        for folder in options.folders
    ]
    if len({subject.name for subject in chosen}) < len(chosen):
        raise SetupError("two of the folders have the same name")
    return chosen


def check_paths(options: argparse.Namespace) -> None:
    for folder in (REPOSITORY, *options.folders):
        if options.work.resolve().is_relative_to(folder.resolve()):
            raise SetupError(f"--work must lie outside {folder}")
    runs_sabot = Sabot.name in options.tools and not (options.table or options.prepare)
    if runs_sabot and not options.sabot.is_file():
        raise SetupError(f"{options.sabot} is missing; build it, or name it with --sabot")


def make_settings(options: argparse.Namespace) -> trials.Settings:
    return trials.Settings(
        sabot=options.sabot.resolve(),
        workers=options.workers,
        time_limit=options.time_limit,
        memory_limit=options.memory_limit * 2**20,
        verify=not options.no_verify,
    )


def prepare(chosen: Sequence[Subject], tools: Sequence[str], work: Workdir) -> None:
    for subject in chosen:
        for name in tools:
            print(work.prepare(subject, name, TOOLS[name].requirements).folder, flush=True)


def run(
    chosen: Sequence[Subject], tools: Sequence[str], work: Workdir, settings: trials.Settings
) -> None:
    for subject in chosen:
        for name in tools:
            print(f"{subject.name}, {name}: ", end="", file=sys.stderr, flush=True)
            result = trials.measure(TOOLS[name], subject, work, settings)
            measurements.save(result, work.results)
            outcome = result.failure or f"{result.counts.decided} mutants, {result.seconds:.1f} s"
            print(outcome, file=sys.stderr)


def stored(chosen: Sequence[Subject], work: Workdir) -> list[Measurement]:
    found = (measurements.load(work.results, each.name, tool) for each in chosen for tool in TOOLS)
    return [result for result in found if result is not None]


def is_bad_sabot_run(result: Measurement) -> bool:
    unverifiable = result.verification is not None and result.verification.failure is not None
    is_bad = result.failure is not None or result.void or unverifiable
    return result.tool not in tables.PEERS and is_bad


if __name__ == "__main__":
    # The tools run in sessions of their own, so only our clean-up can end them.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
