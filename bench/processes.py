"""Times a command and watches the memory of everything it starts. Linux only."""

import contextlib
import ctypes
import os
import resource
import signal
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
# Sampling takes CPU time from the tool that is being timed, so it is kept rare.
SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Usage:
    exit_status: int | None  # None: stopped at the time limit
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Launcher:
    """Runs one command at a time: every descendant of this process is taken to be its own."""

    folder: Path
    environment: Mapping[str, str]
    memory_limit: int
    log: Path

    def run(self, command: Sequence[str], time_limit: float, stdout: Path | None = None) -> Usage:
        _adopt_orphans()
        with self.log.open("ab") as log, (stdout or self.log).open("ab") as out:
            started = time.monotonic()
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=log,
                start_new_session=True,
                preexec_fn=self._limit_memory,
            )
        try:
            peak = _watch(process, started + time_limit)
            return Usage(process.poll(), time.monotonic() - started, peak)
        finally:
            process.kill()
            process.wait()
            _end_descendants()

    def _limit_memory(self) -> None:
        # Some tools let a mutant allocate without bound. The limit is soft so that a tool with
        # a limit of its own can still set it.
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        soft = self.memory_limit if hard == resource.RLIM_INFINITY else min(self.memory_limit, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def _adopt_orphans() -> None:
    """Keep in our tree the workers that outlive their parent, to count them and to end them."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "cannot become a subreaper")


def _watch(process: subprocess.Popen[bytes], deadline: float) -> int:
    """Wait for the process or the deadline, and return the highest memory seen meanwhile."""
    peak = 0
    # A wait with a timeout may poll, and so see the end late.
    waiter = threading.Thread(target=process.wait)
    waiter.start()
    while waiter.is_alive() and time.monotonic() < deadline:
        peak = max(peak, sum(map(_memory, _descendants())))
        waiter.join(SAMPLE_SECONDS)
    return peak


def _memory(pid: int) -> int:
    """Proportional set size: a sum of resident sizes would count pages again for each fork."""
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_bytes().splitlines():
            if line.startswith(b"Pss:"):
                return int(line.split()[1]) * 1024
    return 0


def _descendants() -> list[int]:
    children: defaultdict[int, list[int]] = defaultdict(list)
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError):
            after_name = Path(f"/proc/{name}/stat").read_bytes().rpartition(b")")[2]
            children[int(after_name.split()[1])].append(int(name))
    found = children.pop(os.getpid(), [])
    for pid in found:
        found.extend(children.pop(pid, []))
    return found


def _end_descendants() -> None:
    while pids := _descendants():
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        for pid in pids:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, 0)
