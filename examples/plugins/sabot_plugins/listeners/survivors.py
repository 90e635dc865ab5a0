#!/usr/bin/env python3
"""A listener: names each survivor as soon as it is known."""

import json
import sys

for line in sys.stdin.buffer:
    event = json.loads(line)
    if event["event"] == "verdict" and event["mutant"]["status"] == "survived":
        print("Survivor at {file}:{line}".format_map(event["mutant"]), flush=True)
