"""A test suite that is only played, for `sabot-model`, which is sabot with tests/played/runner.c.

Real frameworks cannot be made to fail on the third run of a test, or only beside another worker.
Here each line of the source has one mutant, and each trial is written down.
"""

import json
import socket
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from conftest import SABOT

METHODS = ["none", "invalid", "absent", "switch", "load"]
RESULTS = ["passed", "failed", "cut", "invalid", "lost"]
REUSES = ["", "stays", "clean", "same"]
LINE_SITES = 1000


def never(_):
    return False


def at_turns(pattern, when=lambda _: True):
    """Is true at each `x` of the pattern, among the calls that count. Its last sign goes on."""
    turns = iter(pattern)
    return lambda trial: bool(when(trial)) and next(turns, pattern[-1]) == "x"


@dataclass(eq=False)
class Check:
    """One test. `facts` are those of a survey's record."""

    name: str
    runs: set = field(default_factory=set)
    kills: set = field(default_factory=set)
    fails: Callable = never
    seconds: float = 0.1
    facts: dict = field(default_factory=dict)


def check(name, runs=(), kills=(), fails=never, seconds=0.1, **facts):
    return Check(name, {*runs, *kills}, set(kills), fails, seconds, facts)


class Trial:
    def __init__(self, request):
        vars(self).update(request | request["flags"])
        self.is_reference = request["runner"] == "command"
        self.names = self.planned and [each[0] for each in self.planned]
        self.text = Path(self.root, "own.js").read_text()
        self.is_control = not self.line and not self.survey
        self.before = []
        self.beside = 0

    def has_switch(self, line):
        return bool(self.switched) and "sabot" in self.switched.splitlines()[line - 1]

    def __str__(self):
        words = [",".join(self.names or ["all"]), *(f"-{name}" for name in self.left_out)]
        words += [name for name, is_set in self.flags.items() if is_set]
        return " ".join(filter(None, [*words, REUSES[self.reuse], "reference" * self.is_reference]))


@dataclass
class Model:
    """The numbers in its sets are lines. `loads` has each group's seconds. What `interferes` gives
    for a trial goes into its answer; what `answers` gives for any call replaces that."""

    project: object
    tests: list
    lines: int = 1
    traits: str = ""
    at_load: set = field(default_factory=set)
    loads: dict = field(default_factory=dict)
    loaded_by: dict = field(default_factory=dict)
    leaves: set = field(default_factory=set)
    placements: dict = field(default_factory=dict)
    interferes: Callable = never
    answers: Callable = never
    source: str = ""
    trials: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    running: set = field(default_factory=set)
    socket_name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def sabot(self, *words, **options):
        functions = (f"function f{line}() {{ return true; }}\n" for line in range(self.lines))
        self.project.write({"own.js": self.source or "".join(functions)})
        self.trials, self.calls = [], []
        name = self.socket_name
        self.project.env |= {"MODEL_SOCKET": name, "MODEL_TRAITS": self.traits}
        self.project.program = SABOT.with_name("sabot-model")
        with socket.create_server(f"\0{name}", family=socket.AF_UNIX) as listener:
            server = threading.Thread(target=self._accept, args=[listener])
            server.start()
            try:
                result = self.project.sabot(*words, **options)
            finally:
                listener.shutdown(socket.SHUT_RDWR)
                server.join()
        self.log, self.out = result.stderr, result.stdout
        return self

    def run(self, *words, **options):
        usual = ("--test-command=true", "--operator=boolean", "--workers=1", "--report=none")
        return self.sabot("run", *usual, *words, **options)

    def verdicts(self):
        """Such as "killed by a", "timeout: steps by a", or "survived (command)"."""
        return [
            each["status"]
            + (f": {each['reason']}" if each["reason"] else "")
            + (f" by {','.join(each['killed_by'])}" if each["killed_by"] else "")
            + " (command)" * (each["runner"] == "command")
            + " (reused)" * each["reused"]
            for each in self.project.manifest["mutants"]
        ]

    def of(self, line):
        return [str(each) for each in self.trials if each.line == line]

    def controls(self):
        return [str(each) for each in self.trials if each.is_control]

    def surveys(self):
        return [
            str(each) + " edited" * ("sabot" in each.text) for each in self.trials if each.survey
        ]

    def called(self, op):
        return [each for each in self.calls if each["op"] == op]

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=listener.accept()[:1]).start()

    def _serve(self, connection):
        with connection, connection.makefile() as lines:
            for request in map(json.loads, lines):
                self.calls.append(request)
                play = {"place": self._place, "run": self._run}.get(request["op"], lambda _: {})
                connection.sendall(json.dumps(self.answers(request) or play(request)).encode())

    def _place(self, request):
        own = [LINE_SITES + request["line"]]
        usual = {"method": "switch", "sites": own, "own_sites": own, "near_sites": own}
        placement = usual | self.placements.get(request["line"], {})
        return placement | {"method": METHODS.index(placement["method"])}

    def _run(self, request):
        trial = Trial(request)
        self.trials.append(trial)
        self.running.add(trial)
        for each in list(self.running):
            each.beside = max(each.beside, len(self.running) - 1)
        answer = self._play(trial)
        answer |= self.interferes(trial) or {}
        self.running.remove(trial)
        return answer | {"result": RESULTS.index(answer["result"])}

    def _play(self, trial):
        by_name = {test.name: test for test in self.tests}
        names = [name for name in trial.names or by_name if name not in trial.left_out]
        failures, records, items = [], [], {}
        for test in (by_name[name] for name in (names[::-1] if trial.reversed else names)):
            has_failed = bool(test.fails(trial)) or trial.line in test.kills
            trial.before.append(test)
            failures += [test.name] * has_failed
            records.append(self._record(trial, test, has_failed))
            items[test.name] = [trial.first_body + line - 1 for line in test.runs]
            if has_failed and not (trial.survey or trial.on):
                break
        is_broken = trial.text.startswith(")(")
        answer = {"result": "failed" if failures or is_broken else "passed"}
        answer["seconds"] = sum(test.seconds for test in trial.before)
        if "slow" in self.traits:
            return answer
        if trial.survey:
            return answer | {"records": [*self._loading(), *records]}
        if trial.state:
            answer["state"] = int(trial.line in self.leaves)
        if not trial.is_reference:
            answer["ran"] = (
                [] if trial.itemized else [site for own in items.values() for site in own]
            )
        if trial.itemized and not trial.is_reference:
            answer["items"] = items
        return answer | ({"failures": failures} if trial.on else {"key": (*failures, None)[0]})

    def _loading(self):
        for group, seconds in {None: 0, **self.loads}.items():
            lines = self.loaded_by.get(group, ()) if group else self.at_load
            sites = [LINE_SITES + line for line in lines]
            yield {"group": group, "seconds": seconds, "sites": sites, "tidy": True}

    def _record(self, trial, test, has_failed):
        sites = [start + line for line in test.runs for start in (LINE_SITES, trial.first_body - 1)]
        facts = {k: v(trial) if callable(v) else v for k, v in test.facts.items()}
        sites += facts.pop("more_sites", [])
        record = {"key": test.name, "name": test.name, "seconds": test.seconds, "sites": sites}
        return record | {"failed": has_failed, "plain": True, "tidy": True} | facts
