#!/usr/bin/env python3
"""An operator as a program: reads the monotonic clock in place of the wall clock."""

import json
import re
import sys

HELLO = {
    "protocol": 1,
    "languages": ["python"],
    "operators": [{"name": "wrong-clock", "category": "value"}],
}


def mutants_of(text: bytes) -> list[dict[str, object]]:
    return [
        {
            "operator": "wrong-clock",
            "edits": [{"start": found.start(), "end": found.end(), "replacement": "monotonic"}],
        }
        for found in re.finditer(rb"(?<=\btime\.)time\b", text)
    ]


for line in sys.stdin.buffer:
    request = json.loads(line)
    is_hello = request["type"] == "hello"
    answer = HELLO if is_hello else {"mutants": mutants_of(request["text"].encode())}
    print(json.dumps(answer), flush=True)
