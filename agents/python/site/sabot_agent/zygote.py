"""A process that never runs a test, and forks one that does for each of the engine's trials."""

from __future__ import annotations

import gc
import mmap
import os
import random
import stat
import threading
import warnings
from contextlib import suppress
from time import perf_counter

from sabot_agent.channel import Channel, Message
from sabot_agent.live import LiveCode, Swap
from sabot_agent.marks import Marks
from sabot_agent.outline import quiet_compiler
from sabot_agent.patch import Edit, File, Patch
from sabot_agent.probes import remove_probes
from sabot_agent.steps import allow_any_steps
from sabot_pytest import nodes_of

FILES_KEPT = 4


class Board:
    """A note that the zygote can read after its child has died."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, mmap.PAGESIZE)

    def write(self, text: str) -> None:
        data = text.encode(errors="backslashreplace")[: mmap.PAGESIZE - 1] + b"\0"
        self._memory[: len(data)] = data

    def read(self) -> str:
        return self._memory[: self._memory.find(b"\0", 0)].decode(errors="ignore")


class Zygote:
    def __init__(self, channel: Channel, next_channel: Channel, setup: Message) -> None:
        self.channel = channel
        self.next_channel = next_channel
        self.paths = [os.path.join(setup["root"], path) for path in setup["files"]]
        self.plan: Message = {"tests": [], "load": None}
        self.planned_nodes: set[str] = set()
        self.marks: Marks | None = None
        self._setup = setup
        self.live: LiveCode | None = None
        self.keeps_random_state = False
        self.running = Board()
        self.compiling_seconds = 0.0
        self.patches: list[Patch] = []
        self.swaps: list[Swap] | None = None
        self._originals = [os.path.join(setup["originals"], path) for path in setup["files"]]
        self._files: dict[int, File] = {}
        self._prepared: Message | None = None

    def serve(self) -> Message:
        """Returns only in a child, with the request that it is to carry out."""
        gc.freeze()
        while True:
            request = self.channel.receive()
            if request["op"] == "plan":
                self._adopt_plan(request)
                self.channel.send(event="planned")
            elif request["op"] == "place":
                self._place(request["mutant"])
            elif self._fork(request):
                return request

    def serve_in_place(self) -> Message:
        """For a child that lingers: returns the next trial, unless it is told to leave."""
        while (request := self.channel.receive())["op"] == "place":
            self._place(request["mutant"])
        if request["op"] == "leave":
            os._exit(0)
        self._prepare_trial(request)
        return request

    def _adopt_plan(self, plan: Message) -> None:
        self.plan = plan
        self.planned_nodes = nodes_of(test["key"] for test in plan["tests"])
        self.marks = Marks(self._setup) if plan["traces"] else None
        # Each fresh load would import these again.
        with quiet_compiler():
            for name in plan["preload"] or ():
                with suppress(ImportError):
                    __import__(name)
        gc.freeze()

    def forget_mutant(self) -> None:
        self._prepared = None

    def _file(self, number: int) -> File:
        if number not in self._files:
            if len(self._files) == FILES_KEPT:
                del self._files[next(iter(self._files))]
            self._files[number] = File(
                number, self.paths[number], self._originals[number], self.marks
            )
        return self._files[number]

    def _prepare(self, mutant: Message) -> None:
        if mutant == self._prepared:
            return
        edits: dict[int, list[Edit]] = {}
        for number, start, end, text in mutant["edits"]:
            edits.setdefault(number, []).append(Edit(start, end, text.encode()))
        with quiet_compiler():
            self.patches = [self._file(n).patch(edits[n], mutant["exact_lines"]) for n in edits]
        swaps = [self.live.swaps(patch) if self.live else None for patch in self.patches]
        if not self.live:
            for patch in self.patches:
                patch.file.prepare_for_forks()
        self.swaps = None if None in swaps else [swap for some in swaps for swap in some or ()]
        self._prepared = mutant

    def _place(self, mutant: Message) -> None:
        try:
            self._prepare(mutant)
        except (SyntaxError, ValueError):
            self.channel.send(event="placed", invalid=True)
            return
        self.channel.send(
            event="placed",
            sites=[site for patch in self.patches for site in patch.sites],
            own_sites=[site for patch in self.patches for site in patch.own_sites],
            near_sites=[site for p in self.patches for site in (*p.own_sites, *p.near_sites)],
            needs_load=self.swaps is None,
        )

    def _prepare_trial(self, request: Message) -> None:
        start = perf_counter()
        if "mutant" in request:
            self._prepare(request["mutant"])
        self.compiling_seconds = perf_counter() - start
        self.running.write("")

    def _fork(self, request: Message) -> bool:
        self._prepare_trial(request)
        random_state = random.getstate() if self.keeps_random_state else None
        child = os.fork()
        if child == 0:
            # In a group of its own, a mutant that signals its group spares the zygote.
            os.setpgid(0, 0)
            if random_state:
                random.setstate(random_state)
            # The baseline did not count the steps of a test's own forks.
            os.register_at_fork(after_in_child=allow_any_steps)
            return True
        self.channel.send(event="started", pid=child)
        if request["op"] == "run":
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if request.get("survey"):
                remove_probes(self.paths)
            ran = self.marks.sites() if self.marks else None
            self.channel.send(event="ended", status=status, running=self.running.read(), ran=ran)
        else:
            # Or the engine would not notice the end of the zygote that has just been forked.
            self.next_channel.close()
        return False


def open_files() -> set[tuple[int, int]]:
    """But for devices, which keep no position that two processes could fight over."""
    found = set()
    for name in os.listdir("/dev/fd"):
        with suppress(OSError):
            status = os.fstat(int(name))
            if not stat.S_ISCHR(status.st_mode):
                found.add((status.st_dev, status.st_ino))
    return found


def has_child() -> bool:
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


def fork_obstacle(files_before: set[tuple[int, int]]) -> str | None:
    """What this process has that its forks would lack, or would share."""
    if has_child():
        return "starts a process"
    if open_files() - files_before:
        return "leaves a file or a connection open"
    # Some libraries stop their threads before a fork, and start them again on demand.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if (child := os.fork()) == 0:
            os._exit(0)
    os.waitpid(child, 0)
    tasks = os.listdir("/proc/self/task") if os.path.isdir("/proc/self/task") else ()
    return "starts a thread" if max(len(tasks), threading.active_count()) > 1 else None
