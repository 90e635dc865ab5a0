"""The work folder: downloads, and a copy and a virtual environment per subject and tool."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from subjects import Edit, Release, SetupError, Subject

PYTEST = "pytest==9.2.0"
NOT_COPIED = shutil.ignore_patterns(
    *(".git", ".venv", "venv", ".tox", "__pycache__", ".*_cache", ".coverage", ".coverage.json"),
    *(".sabot", "mutants", ".fermut", ".irradiate", ".moonbuggy", ".fest-session.db"),
)
# These would change how Python or pytest runs, bytecode caching above all.
NOT_INHERITED = ("PYTHON", "PYTEST_", "COVERAGE_")


@dataclass(frozen=True)
class Site:
    """Where one tool meets one subject. No tool's pytest plugins are in another's environment."""

    folder: Path

    @property
    def project(self) -> Path:
        return self.folder / "project"

    @property
    def venv(self) -> Path:
        return self.folder / "venv"

    @property
    def output(self) -> Path:
        return self.folder / "output"

    def environment(self, subject: Subject, scratch: str) -> dict[str, str]:
        values = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
        values["VIRTUAL_ENV"] = str(self.venv)
        values["PATH"] = os.pathsep.join([str(self.venv / "bin"), *os.get_exec_path()])
        values["TMPDIR"] = values["XDG_CACHE_HOME"] = scratch
        values["NO_COLOR"] = "1"
        if isinstance(subject.origin, Path):
            # Some tools are handed the folder of tests and others run a bare pytest.
            values["PYTEST_ADDOPTS"] = f"-o 'testpaths={subject.tests}'"
        return values


@dataclass(frozen=True)
class Workdir:
    root: Path
    python: str

    @classmethod
    def open(cls, root: Path, python: str | None) -> Workdir:
        """Keep to one interpreter, or new times would not compare with the stored ones."""
        root.mkdir(parents=True, exist_ok=True)
        record = root / "interpreter"
        if not record.exists():
            record.write_text(python or sys.executable)
        recorded = record.read_text()
        if python not in (None, recorded):
            raise SetupError(f"{root} was made with {recorded}; use another work folder")
        return cls(root, recorded)

    @property
    def results(self) -> Path:
        return self.root / "results"

    def prepare(self, subject: Subject, tool: str, requirements: Sequence[str]) -> Site:
        """Make a fresh copy of the subject, installed in an environment that is made once."""
        site = Site(self.root / "sites" / subject.name / tool)
        self._install(subject, site, [PYTEST, *requirements, *subject.requirements])
        self._copy(subject, site.project)
        _remove(site.output)
        site.output.mkdir()
        return site

    def _install(self, subject: Subject, site: Site, requirements: list[str]) -> None:
        stamp = site.venv / "installed.json"
        wanted = json.dumps([self.python, str(subject.origin), requirements])
        if stamp.exists() and stamp.read_text() == wanted:
            return
        self._copy(subject, site.project)
        _check([self.python, "-m", "venv", "--clear", "--without-pip", str(site.venv)])
        if any((site.project / name).exists() for name in ("pyproject.toml", "setup.py")):
            requirements = [*requirements, "--editable", str(site.project)]
        self._pip("--python", str(site.venv / "bin" / "python"), "install", *requirements)
        stamp.write_text(wanted)

    def _copy(self, subject: Subject, project: Path) -> None:
        origin = subject.origin
        source = origin if isinstance(origin, Path) else self._download(subject.name, origin)
        _remove(project)
        shutil.copytree(source, project, symlinks=True, ignore=NOT_COPIED)
        for edit in subject.edits:
            _apply(edit, project)

    def _download(self, name: str, release: Release) -> Path:
        source = self.root / "sources" / f"{name}-{release.version}"
        if source.exists():
            return source
        source.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=source.parent) as scratch:
            pin = f"{name}=={release.version}"
            self._pip("download", "--no-deps", "--no-binary", name, "--dest", scratch, pin)
            (archive,) = Path(scratch).iterdir()
            _unpack(archive, release.sha256).rename(source)
        return source

    def _pip(self, *arguments: str) -> None:
        # `pip --python` is newer than the pip of some interpreters, so ours has its own home.
        home = self.root / "pip"
        pip = [str(home / "bin" / "python"), "-m", "pip", "--disable-pip-version-check"]
        if not (home / "ready").exists():
            _check([self.python, "-m", "venv", "--clear", str(home)])
            _check([*pip, "install", "pip>=22.3"])
            (home / "ready").touch()
        _check([*pip, *arguments])


def _unpack(archive: Path, sha256: str) -> Path:
    if hashlib.sha256(archive.read_bytes()).hexdigest() != sha256:
        raise SetupError(f"{archive.name} does not have its pinned SHA-256")
    with tarfile.open(archive) as tar:
        # The filter is missing from early releases of Python 3.10 and 3.11.
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(archive.parent)
    return archive.with_name(archive.name.removesuffix(".tar.gz"))


def _apply(edit: Edit, project: Path) -> None:
    file = project / edit.file
    text = file.read_text(encoding="utf-8")
    if text.count(edit.old) != 1:
        raise SetupError(f"{file} does not hold {edit.old!r} exactly once")
    file.write_text(text.replace(edit.old, edit.new), encoding="utf-8")


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def _check(command: Sequence[str]) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, sep="", file=sys.stderr)
        raise SetupError(f"`{shlex.join(command)}` failed")
