"""A run of the unmutated tests that reports what each of them runs and touches."""

from __future__ import annotations

import builtins
import linecache
import os
import random
import sys
from collections.abc import Generator
from time import process_time
from types import ModuleType
from typing import Any

import pytest

from sabot_agent.channel import Channel, Message
from sabot_agent.marks import Bodies
from sabot_agent.outline import SPAWNING_SITE
from sabot_agent.probes import Probes
from sabot_agent.protocol import may_go_short
from sabot_agent.sharing import Sharing
from sabot_agent.steps import STEP

STARTS_PROCESS = frozenset(
    ("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec", "os.spawn", "os.fork")
)
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
# Importing these does more than define things.
NOT_PRELOADED = frozenset(("antigravity", "this", "readline", "rlcompleter", "turtle", "tkinter"))


def _file_of(module: object) -> str:
    # Not by getattr(), which would wake a lazy module.
    is_module = issubclass(type(module), ModuleType)
    return str(is_module and object.__getattribute__(module, "__dict__").get("__file__"))


def _is_standard(module: Any) -> bool:
    if not _file_of(module).startswith(STANDARD_LIBRARY) or type(module) is not ModuleType:
        return False
    package = module.__name__.partition(".")[0]
    return package in sys.stdlib_module_names and package not in NOT_PRELOADED


class Survey:
    def __init__(self, channel: Channel, paths: list[str], setup: Message) -> None:
        self._channel = channel
        self._setup = setup
        self._modules_before = set(sys.modules)
        self._standard_modules: list[str] = []
        self._sharing = Sharing(setup["folder"])
        self._probes = Probes(paths, Bodies(setup), os.path.join(setup["scratch"], "hits"))
        self._sites: set[int] = set()
        self._fixture_sites: dict[str, set[int]] = {}
        self._fixture_traits: dict[str, set[str]] = {}
        self._fixtures: list[str] = []
        self._traits: set[str] = set()
        self._next_step = getattr(builtins, STEP)
        self._steps, self._cpu, self._random = 0, process_time(), random.getstate()
        sys.addaudithook(self._audit)
        self._exchange(event="aside")

    def _exchange(self, **message: object) -> None:
        """Waits, so that the engine knows to whom the files that were just read belong."""
        self._channel.send(**message)
        self._channel.receive()

    def report(self, **facts: object) -> None:
        """Sends what has happened since the last report."""
        sites = self._sites | self._probes.take()
        for name in self._fixtures:
            sites |= self._fixture_sites.get(name, set())
            self._traits |= self._fixture_traits.get(name, set())
        steps, cpu, state = self._next_step(), process_time(), random.getstate()
        if state != self._random:
            self._traits.add("random")
        self._exchange(
            event="record",
            sites=list(sites),
            steps=steps - self._steps,
            cpu=cpu - self._cpu,
            **dict.fromkeys(self._traits, True),
            **facts,
        )
        self._sites, self._traits, self._fixtures = set(), set(), []
        self._steps, self._cpu, self._random = steps, cpu, state
        # Or only the first test that looks at a source file would be seen to read it.
        linecache.clearcache()

    def report_load(self, failed: bool) -> None:
        self._standard_modules = [
            name
            for name in sys.modules
            if name not in self._modules_before and _is_standard(sys.modules[name])
        ]
        self.report(failed=failed)

    def findings(self) -> Message:
        return {"preload": self._standard_modules, **self._bypassed_source()}

    def _bypassed_source(self) -> Message:
        """A source that the tests have loaded from the user's own project."""
        project, files = self._setup["project"], self._setup["files"]
        originals = {os.path.join(project, file): file for file in files}
        for module in list(sys.modules.values()):
            path = _file_of(module)
            if not path.startswith(self._setup["folder"]) and os.path.realpath(path) in originals:
                return {"bypassed": originals[os.path.realpath(path)], "bypassed_by": path}
        return {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None]:
        # To find doctests, pytest reads their module's source. No mutant lies in a docstring.
        finds_doctests = type(collector).__name__ == "DoctestModule"
        if finds_doctests:
            self._import(collector)
            self.report()
        yield
        if finds_doctests:
            self._exchange(event="aside")

    @staticmethod
    def _import(collector: Any) -> None:
        # What fails here fails again, in the right place, when pytest imports it.
        try:
            collector.obj  # noqa: B018
        except (Exception, pytest.skip.Exception):
            return

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None]:
        """What a wider fixture runs counts for each test that uses it."""
        if fixturedef.scope == "function":
            yield
            return
        self._sites |= self._probes.take()
        traits, self._traits = self._traits, set()
        yield
        sites = self._probes.take()
        self._sites |= sites
        self._fixture_sites[fixturedef.argname] = sites
        self._fixture_traits[fixturedef.argname] = set(self._traits)
        self._traits |= traits

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        # The request also knows the fixtures that were asked for while the test ran.
        self._fixtures = list(getattr(getattr(item, "_request", item), "fixturenames", ()))
        if may_go_short(item):
            self._traits.add("plain")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "object.__getattr__":
            if arguments[1] in ("__defaults__", "__kwdefaults__"):
                self._sites.update(self._probes.signature_sites(arguments[0]))
        elif event in STARTS_PROCESS:
            self._traits.add("spawns")
            self._sites.add(SPAWNING_SITE)
        elif self._sharing.is_shown_by(event, arguments):
            self._traits.add("shares")
