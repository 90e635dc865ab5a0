"""Speaks the plugin protocol for the functions in the entry point group `sabot.operators`."""

import json
import sys
from importlib.metadata import entry_points
from typing import Any

# What a package prints must not get between the answers.
answers, sys.stdout = sys.stdout, sys.stderr
OPERATORS = {point.name: point.load() for point in entry_points(group="sabot.operators")}


def declare(name: str) -> "dict[str, str]":
    function = OPERATORS[name]
    return {
        "name": name,
        "category": getattr(function, "category", "logic"),
        "severity": getattr(function, "severity", "medium"),
        "summary": (function.__doc__ or "").strip().partition("\n")[0],
    }


def answer(request: "dict[str, Any]") -> "dict[str, object]":
    if request["type"] == "hello":
        return {"protocol": 1, "operators": [declare(name) for name in OPERATORS]}
    mutants = [
        {"operator": name, "edits": [{"start": start, "end": end, "replacement": text}]}
        for name, function in OPERATORS.items()
        for start, end, text in function(request["path"], request["text"].encode())
    ]
    return {"mutants": mutants}


for line in sys.stdin.buffer:
    print(json.dumps(answer(json.loads(line))), file=answers, flush=True)
