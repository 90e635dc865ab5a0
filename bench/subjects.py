"""The projects that are mutated."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

NOT_SOURCE_FOLDERS = {"tests", "test", "docs", "examples", "build", "mutants", "venv"}
NOT_SOURCE_FILES = ("test_*.py", "*_test.py", "conftest.py")


class SetupError(Exception):
    """A subject or an environment could not be made ready."""


@dataclass(frozen=True)
class Release:
    """A source distribution on PyPI."""

    version: str
    sha256: str


@dataclass(frozen=True)
class Edit:
    """A change to a subject's test set-up, made in every tool's copy alike."""

    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Subject:
    name: str
    origin: Release | Path
    mutate: tuple[str, ...]
    tests: str = "tests"
    edits: tuple[Edit, ...] = ()
    requirements: tuple[str, ...] = ()
    slow_suite: bool = False

    def files(self, project: Path) -> list[str]:
        """Name each file to mutate, since no two tools expand a folder alike."""
        found = {file for path in self.mutate for file in _source_files(project / path)}
        if not found:
            raise SetupError(f"{self.name}: no Python source in {', '.join(self.mutate)}")
        return sorted(str(file.relative_to(project)) for file in found)


STOCK = (
    Subject(
        "semver",
        Release("3.2.2", "ac792a1e542488942e6f13c86a5357c32aa2563a7c5f40b05fd5ff6ef6049dc1"),
        mutate=("src/semver",),
        edits=(
            # The source distribution lacks files that the doctests under docs/ need.
            Edit(".pytest.ini", "testpaths = tests docs", "testpaths = tests"),
            # Several peers measure coverage themselves.
            Edit(".pytest.ini", "    --no-cov-on-fail\n", ""),
            Edit(".pytest.ini", "    --cov=semver\n", ""),
            Edit(".pytest.ini", "    --cov-report=term-missing\n", ""),
            # mutmut runs the suite twice in one process, and these parameters work only once.
            Edit(
                "tests/test_pysemver-cli.py",
                "@contextmanager\ndef does_not_raise(item):\n    yield item\n",
                "from contextlib import nullcontext as does_not_raise\n",
            ),
            # It starts Python without site-packages, which mutmut's rewritten source imports.
            Edit(
                "tests/test_pysemver-cli.py",
                "def test_main_file_should_run_package_directly(",
                "@pytest.mark.skip\ndef test_main_file_should_run_package_directly(",
            ),
        ),
    ),
    Subject(
        "toolz",
        Release("1.2.0", "9667a038e9d6ecba37995e26cb2f59ec6420b6ad8dd9677de59db9b956b08490"),
        mutate=("toolz/dicttoolz.py", "toolz/functoolz.py", "toolz/itertoolz.py"),
        tests="toolz/tests",
        # irradiate takes one folder of tests, which leaves out those of toolz.sandbox.
        edits=(Edit("pyproject.toml", 'testpaths = ["toolz"]', 'testpaths = ["toolz/tests"]'),),
    ),
    Subject(
        "cachetools",
        Release("8.0.5", "cc2dbc2ee6c37e275b479eb2d3600582ac084a2018c19d2365be32f039264300"),
        mutate=("src/cachetools",),
    ),
    Subject(
        "more-itertools",
        Release("11.2.1", "cbf08fd0af284dc69718b9b76a8e6203df624d70209ea511e4219d350c856f63"),
        mutate=("more_itertools/recipes.py",),
        slow_suite=True,
    ),
)


def from_folder(
    folder: Path, mutate: Sequence[str], tests: str, requirements: Sequence[str]
) -> Subject:
    folder = folder.resolve()
    if not (folder / tests).is_dir():
        raise SetupError(f"{folder} has no folder {tests}; name its tests with --tests")
    return Subject(
        # The suffix keeps a checkout of a stock subject apart from that subject's results.
        name=f"{folder.name}-local",
        origin=folder,
        mutate=tuple(mutate) or _guess_sources(folder),
        tests=tests,
        requirements=tuple(requirements),
    )


def common_folder(files: Sequence[str]) -> str:
    return os.path.commonpath([os.path.dirname(file) for file in files]) or "."


def _guess_sources(folder: Path) -> tuple[str, ...]:
    if (folder / "src").is_dir():
        return ("src",)
    packages = {file.parent.name for file in folder.glob("*/__init__.py")} - NOT_SOURCE_FOLDERS
    if not packages:
        raise SetupError(f"{folder} has neither src/ nor a package; name its code with --mutate")
    return tuple(sorted(packages))


def _source_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return [file for file in path.rglob("*.py") if _is_source(file.relative_to(path))]


def _is_source(file: Path) -> bool:
    return NOT_SOURCE_FOLDERS.isdisjoint(file.parts) and not any(map(file.match, NOT_SOURCE_FILES))
