"""A shorter way through pytest, for tests that cannot tell the difference.

Most of what pytest spends on a quick test goes into switching its capture of output and logs on and
off three times, and into three reports that say "passed". Here the capture stays on, and only a
phase that does not plainly pass gets a report. Fixtures, marks and plugins run as they always do.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import pluggy
import pytest
from _pytest.logging import catching_logs
from _pytest.outcomes import Exit

from sabot_agent.answers import package_of

PHASES = ("setup", "call", "teardown")
CAPTURING_PLUGINS = ("capturemanager", "logging-plugin")
# With any other listener to these, each test takes the long way.
SKIPPED_HOOKS = ("makereport", "logreport", "logstart", "logfinish")
OWN_PACKAGES = ("_pytest", "sabot_agent")
# pytest's other fixtures look at the capture or at reports.
HARMLESS_FIXTURES = frozenset(("monkeypatch", "doctest_namespace", "recwarn", "pytestconfig"))
HARMLESS_MODULES = frozenset(("_pytest.python", "_pytest.unittest", "_pytest.fixtures"))
# Asked once, since the answer is read from the disk.
HAS_EARLY_PLUGGY = pluggy.__version__.startswith("0.")


def _is_wrapper(implementation: Any) -> bool:
    return bool(implementation.hookwrapper or getattr(implementation, "wrapper", False))


def foreign_implementations(hook: Any) -> list[Any]:
    return [each for each in hook.get_hookimpls() if package_of(each.function) not in OWN_PACKAGES]


def is_replaced(hook: Any) -> bool:
    """Whether a plugin does this hook's work in pytest's place."""
    return not all(map(_is_wrapper, foreign_implementations(hook)))


def may_go_short(item: pytest.Item) -> bool:
    """Asked while the test's fixtures are still set up."""
    fixtures = getattr(getattr(item, "_request", None), "_fixture_defs", None)
    return fixtures is not None and all(
        package_of(fixture.func) != "_pytest"
        or name in HARMLESS_FIXTURES
        or fixture.func.__module__ in HARMLESS_MODULES
        for name, fixture in fixtures.items()
    )


def _plain_parameters(item: Any) -> dict[str, object]:
    """pytest makes a fixture of each, which only hands the value back."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return {
        name: value
        for name, value in parameters.items()
        for fixture in item._fixtureinfo.name2fixturedefs.get(name, ())[-1:]
        if getattr(fixture.func, "__name__", "") == "get_direct_param_fixture_func"
        and fixture.scope == "function"
    }


class ShortProtocol:
    def __init__(self, config: pytest.Config) -> None:
        manager = config.pluginmanager
        hook = manager.hook
        self._call: Callable[..., object] = manager._hookexec
        self._capture: Any = manager.get_plugin("capturemanager")
        self._logging: Any = manager.get_plugin("logging-plugin")
        self._capturing: ExitStack | None = None
        self._sees_to_parameters = not foreign_implementations(hook.pytest_fixture_setup)
        self._phases = {
            phase: [
                each
                for each in getattr(hook, f"pytest_runtest_{phase}").get_hookimpls()
                if each.plugin_name not in CAPTURING_PLUGINS
            ]
            for phase in PHASES
        }
        # A conftest's hooks apply only below its folder.
        has_local_hooks = any(
            each.plugin in manager._conftest_plugins
            for some in self._phases.values()
            for each in some
        )
        self.is_possible = not (
            has_local_hooks
            or HAS_EARLY_PLUGGY
            or is_replaced(hook.pytest_runtest_protocol)
            or any(
                foreign_implementations(getattr(hook, f"pytest_runtest_{name}"))
                for name in SKIPPED_HOOKS
            )
        )

    def _begin_capture(self) -> ExitStack:
        stack = ExitStack()
        if self._capture:
            self._capture.resume_global_capture()
            stack.callback(self._capture.read_global_capture)
            stack.callback(self._capture.suspend_global_capture)
        if self._logging:
            for handler in (self._logging.caplog_handler, self._logging.report_handler):
                handler.reset()
                stack.enter_context(catching_logs(handler, level=self._logging.log_level))
        return stack

    def end_capture(self) -> None:
        if self._capturing:
            self._capturing.close()
            self._capturing = None

    def run(self, item: Any, following: pytest.Item | None) -> None:
        self._capturing = self._capturing or self._begin_capture()
        if self._sees_to_parameters:
            item.funcargs.update(_plain_parameters(item))
        if self._phase(item, "setup", {"item": item}):
            self._phase(item, "call", {"item": item})
        self._phase(item, "teardown", {"item": item, "nextitem": following})
        item._request, item.funcargs = False, None

    def _phase(self, item: Any, phase: Any, arguments: dict[str, object]) -> bool:
        call = pytest.CallInfo.from_call(
            lambda: self._call(f"pytest_runtest_{phase}", self._phases[phase], arguments, False),
            phase,
            (Exit, KeyboardInterrupt),
        )
        # unittest keeps its failures on the item, and a test may mark itself as it runs.
        if not (
            call.excinfo
            or getattr(item, "_excinfo", None)
            or (phase == "call" and item.get_closest_marker("xfail"))
        ):
            return True
        report = item.ihook.pytest_runtest_makereport(item=item, call=call)
        item.ihook.pytest_runtest_logreport(report=report)
        return bool(report.passed)
