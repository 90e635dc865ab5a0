"""The ways in which every pytest run under sabot departs from the bare command.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import json
import os
import runpy
import sys
from collections import Counter
from collections.abc import Generator, Iterable
from itertools import accumulate
from typing import Any

import pytest

# Options of pytest and of its usual plugins, with the values that make a run plain: one process,
# the tests' own order, no coverage gate, and nothing recorded or rewritten.
PLAIN_OPTIONS: dict[str, object] = {
    "cov_source": [],
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "looponfail": False,
    "randomly_reorganize": False,
    "randomly_seed": 0,
    "random_order_enabled": False,
    "random_order_bucket": "none",
    "update_snapshots": False,
    "snapshot_update": False,
    "inline_snapshot": "disable",
    "force_regen": False,
    "regen_all": False,
    "testmon": False,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "usepdb": False,
    "xmlpath": None,
}


def is_failure(report: pytest.TestReport) -> bool:
    return report.failed and not hasattr(report, "wasxfail")


def identify(items: Iterable[pytest.Item]) -> dict[pytest.Item, str]:
    """Keys that are unique, and the same in each run. Names may repeat, or hold an address."""
    seen: Counter[str] = Counter()
    keys = {}
    for item in items:
        parent = item.parent.nodeid if item.parent else ""
        family = f"{parent}::{getattr(item, 'originalname', item.name)}"
        keys[item] = f"{family}#{seen[family]}"
        seen[family] += 1
    return keys


def nodes_of(keys: Iterable[str]) -> set[str]:
    """The ids of these tests' functions, and of the classes and files that hold them."""
    families = (key.rpartition("#")[0].split("::") for key in keys)
    return {node for family in families for node in accumulate(family, "{}::{}".format)}


class Plain:
    def __init__(self) -> None:
        self.keys: dict[pytest.Item, str] = {}
        self.stops_early = False

    def _set_options(self, options: object) -> None:
        for name, value in PLAIN_OPTIONS.items():
            is_chosen_seed = name == "randomly_seed" and isinstance(getattr(options, name, 0), int)
            if hasattr(options, name) and not is_chosen_seed:
                setattr(options, name, value)
        setattr(options, "maxfail", int(self.stops_early))  # noqa: B010

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None]:
        self._set_options(early_config.known_args_namespace)
        early_config.known_args_namespace.pythonwarnings = _relaxed(
            early_config.known_args_namespace.pythonwarnings
        )
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None]:
        self._set_options(config.option)
        config.known_args_namespace.pythonwarnings = _relaxed(
            config.known_args_namespace.pythonwarnings
        )
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        self.keys = identify(items)
        yield
        self.keys.update(identify([item for item in items if item not in self.keys]))


def _relaxed(filters: list[str] | None) -> list[str]:
    # The compiler's own warnings are its lints, such as the one on `x is 1`.
    return [*(filters or ()), "ignore::SyntaxWarning"]


class Reference(Plain):
    """Leaves tests out, and writes a line of JSON for each test that sabot wants to hear of."""

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.stops_early = not (settings["survey"] or settings["go_on"])
        self.left_out = set(settings["left_out"])
        self.report = os.open(settings["report"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.failed = self.shares = False
        if settings["survey"]:
            self._watch_sharing(settings["folder"])

    def _watch_sharing(self, folder: str) -> None:
        # Not imported: no test must find the agent's package loaded.
        path = os.path.join(os.path.dirname(__file__), "sabot_agent", "sharing.py")
        sharing = runpy.run_path(path)["Sharing"](folder)

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            self.shares |= sharing.is_shown_by(event, arguments)

        sys.addaudithook(audit)

    def _record(self, **facts: object) -> None:
        os.write(self.report, json.dumps(facts).encode() + b"\n")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        session.items[:] = [item for item in session.items if self.keys[item] not in self.left_out]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._record(failed=True)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.failed |= is_failure(report)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None]:
        self.failed = self.shares = False
        yield
        if self.failed or not self.stops_early:
            self._record(
                key=self.keys[item], name=item.nodeid, failed=self.failed, shares=self.shares
            )


def leave_environment() -> None:
    """What the tests start, another pytest included, sees nothing of this plugin."""
    here = os.path.dirname(__file__)
    rest = [path for path in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if path != here]
    if any(rest):
        os.environ["PYTHONPATH"] = os.pathsep.join(rest)


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    path = os.environ.pop("SABOT_PYTEST", None)
    if path:
        leave_environment()
        with open(path, encoding="utf-8") as file:
            pluginmanager.register(Reference(json.load(file)))
