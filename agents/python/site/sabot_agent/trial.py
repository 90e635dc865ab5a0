"""One run of tests, with or without a mutant, in a process of its own."""

from __future__ import annotations

import atexit
import threading
from collections.abc import Callable, Iterator
from os import _exit, getpid
from pathlib import Path
from signal import ITIMER_PROF, setitimer
from time import perf_counter
from typing import Any, NoReturn

import pytest

from sabot_agent.channel import Message
from sabot_agent.state import State
from sabot_agent.steps import allow_any_steps, allow_steps
from sabot_agent.survey import Survey
from sabot_agent.zygote import Zygote
from sabot_pytest import nodes_of


def _no_traceback(*_: object, **__: object) -> str:
    return "failed"


def _make_runnable_again(item: Any) -> None:
    if hasattr(item, "_initrequest"):
        item._initrequest()
    if getattr(item, "cls", None):
        # pytest then makes a new instance of the test's class.
        vars(item).pop("_instance", None)
        item._obj = item._excinfo = None


class Trial:
    def __init__(self, zygote: Zygote, request: Message, state: State | None = None) -> None:
        self.survey: Survey | None = None
        self.failed = False
        self._zygote = zygote
        self._request = request
        self._state = state if request.get("state") else None
        self._pid = getpid()
        self._is_partial = "tests" in request
        self._planned = {test["key"]: test for test in self._planned_tests()}
        self.may_go_short = False
        self.lingers = bool(request.get("reuse") and zygote.live)
        self._running: str | None = None
        self._has_begun = False
        self._failures: list[str] = []
        self._item_marks = zygote.marks if request.get("itemize") else None
        self._items: dict[str, list[int] | None] = {}
        self._testing = zygote.compiling_seconds
        self._testing_since: float | None = perf_counter()
        self._limit(zygote.plan["load"])

    def _planned_tests(self) -> list[Message]:
        plan: list[Message] = self._zygote.plan["tests"]
        return [plan[index] for index in self._request["tests"]] if self._is_partial else plan

    def files(self, root: Path) -> set[Path] | None:
        """The files that hold this trial's tests, and their folders. None for all."""
        if not self._is_partial:
            return None
        paths = {root / key.partition("::")[0] for key in self._planned}
        return paths.union(*(path.parents for path in paths))

    def nodes(self) -> set[str] | None:
        return nodes_of(self._planned) if self._is_partial else None

    def _limit(self, budget: list[Any] | None) -> None:
        if self._request.get("survey"):
            return
        if not budget:
            allow_any_steps()
            setitimer(ITIMER_PROF, 0)
            return
        steps, cpu = self._request.get("budget") or budget
        allow_steps(steps, self._end_for_steps)
        # Its signal ends the process even in a loop of C code.
        setitimer(ITIMER_PROF, cpu)

    def _stop_clock(self) -> None:
        if self._testing_since:
            self._testing += perf_counter() - self._testing_since
        self._testing_since = None

    def _end_for_steps(self) -> None:
        self.end("cut", reason="steps", key=self._running)

    def _choose(self, session: pytest.Session, items: dict[str, pytest.Item]) -> list[str]:
        if self._is_partial:
            if not self._planned.keys() <= items.keys():
                self.end("lost")
            return list(self._planned)
        left_out = set(self._request["left_out"])
        keys = [key for key in items if key not in left_out]
        return keys[::-1] if self._request.get("reversed") else keys

    def run(
        self, session: pytest.Session, items: dict[str, pytest.Item]
    ) -> Iterator[tuple[pytest.Item, pytest.Item | None]]:
        """Yields each test and its successor. The caller runs it, at pytest's own stack depth."""
        self._stop_clock()
        if session.testsfailed and not (self.survey and items):
            self.end("failed", reason="load")
        if self.survey:
            self.survey.report_load(failed=bool(session.testsfailed))
        keys = self._choose(session, items)
        self._has_begun = bool(keys)
        self._note_item("")
        for index, key in enumerate(keys):
            item = items[key]
            vars(item).update(repr_failure=_no_traceback, _repr_failure_py=_no_traceback)
            self.failed, self._running = False, key
            self._zygote.running.write(key)
            planned = self._planned.get(key, {})
            self.may_go_short = planned.get("plain", False)
            self._limit(planned.get("budget"))
            self._testing_since = perf_counter()
            yield item, items[keys[index + 1]] if index + 1 < len(keys) else None
            self._stop_clock()
            if getpid() != self._pid:
                _exit(0)
            self._note_item(key)
            if self.lingers:
                _make_runnable_again(item)
            if self.survey:
                home = getattr(item, "originalname", item.name).rpartition(".")[2]
                self.survey.report(key=key, name=item.nodeid, home=home, failed=self.failed)
            elif self.failed and self._request.get("go_on"):
                self._failures.append(key)
            elif self.failed:
                self._fail(session, key, item)
                return
            elif session.shouldfail or session.shouldstop:
                self.end("lost")
        self._running = None
        self._zygote.running.write("")
        self._limit(None)
        # A thread that never ends would keep the tests from passing.
        if self.lingers and threading.active_count() == 1:
            self._report("passed", state=self._digest(), lingers=True)
        elif self._is_partial:
            state = self._digest()
            threading._shutdown()  # type: ignore[attr-defined]
            self.end("passed", state=state)

    def _note_item(self, key: str) -> None:
        if self._item_marks:
            self._items[key] = self._item_marks.take()

    @property
    def needs_own_state(self) -> bool:
        return bool(self._item_marks and self._request.get("state") and not self._state)

    def watch_state(self, state: State | None) -> None:
        self._state = state

    def _fail(self, session: pytest.Session, key: str, item: pytest.Item) -> None:
        # Fixtures may hold things outside the workspace, which nothing else would give back.
        try:
            session._setupstate.teardown_exact(None)
        except BaseException:
            self.lingers = False
        self._limit(None)
        self._report("failed", key=key, name=item.nodeid, lingers=self.lingers)
        if not self.lingers:
            _exit(0)

    def watch_fixture(self, fixturedef: Any) -> None:
        """A wider fixture carries state from test to test, and is gone by the end of the run."""
        if self._state and fixturedef.scope != "function" and fixturedef.cached_result:
            value = fixturedef.cached_result[0]
            fixturedef.addfinalizer(lambda: self._with_state(lambda state: state.note(value)))

    def _with_state(self, action: Callable[[State], int | None]) -> int | None:
        try:
            return action(self._state) if self._state else None
        except Exception:
            # Objects of any kind are looked at. Without a digest, the engine runs all tests.
            self._state = None
            return None

    def _digest(self) -> int | None:
        return self._with_state(State.digest)

    def end_session(self, status: int) -> NoReturn:
        """pytest has returned. Does what the interpreter would do next."""
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        if status == 0:
            # Some test has called pytest.exit(), unless all have run.
            result = "lost" if self._is_partial or self._running else "passed"
        else:
            result = "failed"
        if self.survey:
            self.survey.report()
        self.end(result, key=self._running, reason=None if self._has_begun else "load")

    def _report(self, result: str, **details: object) -> None:
        if getpid() == self._pid:
            details.update(self.survey.findings() if self.survey else {})
            if (marks := self._zygote.marks) and not marks.has_had_children():
                details["ran"] = marks.sites()
            if self._item_marks and result == "passed":
                details["items"] = self._items
            if self._request.get("go_on"):
                details["failures"] = self._failures
            self._stop_clock()
            self._zygote.channel.send(
                event="result", result=result, testing=self._testing, **details
            )

    def end(self, result: str, **details: object) -> NoReturn:
        self._report(result, **details)
        _exit(0)
