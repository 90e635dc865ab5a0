"""Runs pytest, and stops it at two points to fork trials from there.

The first zygote waits just before the project's first import. A trial that it forks loads the
project with the mutant in it. The second waits with the tests collected, and a trial that it forks
swaps the mutant into functions that exist.
"""

from __future__ import annotations

import gc
import linecache
import os
import random
import sys
from collections.abc import Generator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

import pytest
from _pytest.config import ConftestImportFailure

from sabot_agent.answers import remember_pytests_answers, remember_pytests_fixtures
from sabot_agent.channel import Channel, Message
from sabot_agent.imports import watch_imports
from sabot_agent.linux import use_huge_pages
from sabot_agent.live import LiveCode, Swap
from sabot_agent.protocol import ShortProtocol, is_replaced
from sabot_agent.state import State
from sabot_agent.steps import allow_any_steps
from sabot_agent.survey import Survey
from sabot_agent.trial import Trial
from sabot_agent.zygote import Zygote, fork_obstacle, open_files
from sabot_pytest import Plain, is_failure, leave_environment

# Nobody reads a trial's output, so nothing is explained, printed or remembered.
QUIET_ARGUMENTS = ("--tb=no", "--no-summary", "--no-header")
REPORTING_HOOKS = (
    *("pytest_runtest_logstart", "pytest_runtest_logreport", "pytest_runtest_logfinish"),
    *("pytest_warning_recorded", "pytest_collectreport", "pytest_collection_finish"),
    "pytest_sessionfinish",
)
REPORTING_PLUGINS = ("terminalreporter", "lfplugin", "nfplugin")
# Loading makes many objects and little garbage.
LOADING_THRESHOLD = (500_000, 10, 10)


class Agent(Plain):
    def __init__(self) -> None:
        super().__init__()
        channel = Channel(3)
        self.setup = channel.receive()
        self.zygote = Zygote(channel, Channel(4), self.setup)
        self.trial: Trial | None = None
        self._numbers = {path: number for number, path in enumerate(self.zygote.paths)}
        self._has_forked = False
        self._mutated = False
        self._config: pytest.Config | None = None
        self._wanted_files: set[Path] | None = None
        self._wanted_nodes: set[str] | None = None
        self._files_before = open_files()
        self._random_before: object = None
        self._usual_threshold = gc.get_threshold()
        self._state: State | None = None
        self._unswaps: list[Swap] = []

    def own_code(self, path: str, is_plain: bool) -> CodeType | None:
        """`is_plain` says that its loader does no more than compile it."""
        for patch in self.zygote.patches if self._mutated else ():
            if patch.file.path == path:
                return patch.module_code()
        marks, number = self.zygote.marks, self._numbers.get(path)
        if not marks or number is None:
            return None
        if not is_plain:
            marks.overlook(marks.bodies.of(number))
        return marks.code_of(number, path) if is_plain else None

    def wait_before_load(self) -> None:
        if self._has_forked:
            return
        self._has_forked = True
        remember_pytests_fixtures()
        self.zygote.channel.send(event="ready", obstacle=fork_obstacle(open_files()))
        request = self.zygote.serve()
        gc.set_threshold(*LOADING_THRESHOLD)
        if request["op"] == "load":
            self.zygote.channel.close()
            self.zygote.channel = self.zygote.next_channel
            self._files_before, self._random_before = open_files(), random.getstate()
        else:
            self._begin(request)

    def _take_state(self, session: pytest.Session, for_forks: bool) -> State | None:
        calls = [getattr(item, "callspec", None) for item in session.items]
        parameters = [each.params for each in calls if each]
        with suppress(Exception):
            return State(self.setup["folder"], parameters, len(calls), for_forks)
        return None

    def _wait_after_load(self, session: pytest.Session) -> None:
        zygote = self.zygote
        obstacle = "fails" if session.testsfailed else fork_obstacle(self._files_before)
        if not obstacle:
            self._prepare_for_forks(session)
        zygote.channel.send(event="ready", obstacle=obstacle)
        self._begin(zygote.serve())

    def _prepare_for_forks(self, session: pytest.Session) -> None:
        zygote = self.zygote
        # A fork seeds `random` anew, which would undo a seed that the tests have set.
        zygote.keeps_random_state = random.getstate() != self._random_before
        gc.collect()
        zygote.live = LiveCode(zygote.paths)
        zygote.forget_mutant()
        linecache.clearcache()
        allow_any_steps()
        gc.freeze()
        self._state = self._take_state(session, for_forks=True)
        use_huge_pages()

    def _begin(self, request: Message) -> None:
        self._mutated = "mutant" in request
        swaps = (self.zygote.swaps or []) if self._mutated else []
        self._unswaps = [(function, name, getattr(function, name)) for function, name, _ in swaps]
        for swap in swaps:
            setattr(*swap)
        if marks := self.zygote.marks:
            marks.begin()
            for patch in self.zygote.patches if self._mutated else ():
                marks.mark(patch.file.unmarked_by(patch))
        self.trial = Trial(self.zygote, request, self._state)
        assert self._config
        if not self.zygote.live:
            self._wanted_files = self.trial.files(self._config.rootpath)
            self._wanted_nodes = self.trial.nodes()
        self._discard_captured_output(self._config)
        if request.get("survey"):
            self.trial.survey = Survey(self.zygote.channel, self.zygote.paths, self.setup)
            self._config.pluginmanager.register(self.trial.survey)

    @staticmethod
    def _discard_captured_output(config: pytest.Config) -> None:
        """The files that pytest captures into are shared with every earlier trial."""
        manager = config.pluginmanager.get_plugin("capturemanager")
        capture = getattr(manager, "_global_capturing", None)
        for stream in (capture.out, capture.err) if capture else ():
            if stream and stream.tmpfile.seek(0, os.SEEK_END):
                stream.tmpfile.seek(0)
                stream.tmpfile.truncate()

    def pytest_addoption(self, pluginmanager: pytest.PytestPluginManager) -> None:
        self._config = pluginmanager.get_plugin("pytestconfig")

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # Where it finds xdist, even an idle one, pytest-rerunfailures starts a server thread.
        plugins = config.pluginmanager._name2plugin
        if "xdist" in plugins and "rerunfailures" in plugins:
            plugins["idle-xdist"] = plugins.pop("xdist")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None]:
        manager = session.config.pluginmanager
        for plugin in filter(None, map(manager.get_plugin, REPORTING_PLUGINS)):
            for name in REPORTING_HOOKS:
                with suppress(ValueError):
                    getattr(manager.hook, name)._remove_plugin(plugin)
        self.wait_before_load()
        yield

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if self._wanted_files is None or collection_path.name == "__init__.py":
            return None
        return None if collection_path in self._wanted_files else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[Any] | None:
        if self._wanted_nodes is None:
            return None
        node = f"{collector.nodeid}::{name}"
        return [] if node in self.zygote.planned_nodes and node not in self._wanted_nodes else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._items = {self.keys[item]: item for item in session.items}
        self._short = ShortProtocol(session.config)
        # Which conftests apply to a file is asked several times for each test, and is now fixed.
        vars(session)["gethookproxy"] = cache(session.gethookproxy)
        if gc.get_threshold() == LOADING_THRESHOLD:
            gc.set_threshold(*self._usual_threshold)
        if not self.trial:
            self._wait_after_load(session)
        assert self.trial
        if self.trial.needs_own_state:
            self.trial.watch_state(self._take_state(session, for_forks=False))
        gc.freeze()
        if is_replaced(session.config.hook.pytest_runtestloop):
            self.trial.end("lost")
        while True:
            for item, following in self.trial.run(session, self._items):
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            self._short.end_capture()
            if not self.trial.lingers:
                return True
            self._linger(session)

    def _linger(self, session: pytest.Session) -> None:
        """Takes the next trial in this same process."""
        for swap in self._unswaps:
            setattr(*swap)
        session.testsfailed = 0
        request = self.zygote.serve_in_place()
        if request["reuse"] == "if_clean" and not (self._state and self._state.is_untouched()):
            os._exit(0)
        self._begin(request)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        if not (self.trial and self.trial.may_go_short and self._short.is_possible):
            self._short.end_capture()
            return None
        self._short.run(item, nextitem)
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, Any]:
        """Spares the traceback that pytest would print."""
        failure = (yield).excinfo
        if failure and failure[0] is ConftestImportFailure and self.trial and not self.trial.survey:
            self.trial.end("failed", reason="load")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and self.trial and not self.trial.survey:
            self.trial.end("failed", reason="load")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.trial and is_failure(report):
            self.trial.failed = True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None]:
        yield
        if self.trial:
            self.trial.watch_fixture(fixturedef)


def main() -> NoReturn:
    leave_environment()
    agent = Agent()
    watch_imports(agent.setup, agent.wait_before_load, agent.own_code)
    remember_pytests_answers()
    sys.argv[0] = os.path.join(os.path.dirname(pytest.__file__), "__main__.py")
    try:
        status = int(pytest.main([*QUIET_ARGUMENTS, *sys.argv[1:]], [agent]))
    except SystemExit as stop:
        status = int(bool(stop.code))
    if agent.trial:
        agent.trial.end_session(status)
    sys.exit(status)
