"""Answers, for each path that sabot sends, whether Python compiles that file."""

import json
import socket
import warnings


def compiles(path: str) -> bool:
    with open(path, "rb") as file:
        source = file.read()
    try:
        compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


warnings.simplefilter("ignore")
with socket.socket(fileno=3).makefile("rw", encoding="utf-8") as channel:
    for line in channel:
        print(json.dumps({"compiles": compiles(json.loads(line)["path"])}), file=channel)
        channel.flush()
