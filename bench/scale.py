#!/usr/bin/env python3
"""Time each runner, or each command, report and server call, on made-up projects of some sizes.

The result is printed as Markdown. Memory is that of sabot's own process. Linux only.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import tables
from made_up import KINDS, make

SABOT = Path(__file__).resolve().parent.parent / "build" / "sabot"
MANIFEST = ".sabot/whole.json"
REPORTS = ("html", "json", "markdown", "sarif", "stryker", "muto-xml", "github")
SOURCE = "made_up/m0.py"
LOOK_SECONDS = 0.01
WORKERS = 2
# The first mutants pay for what the others share.
WARMING_MUTANTS = 20
STEADY_SECONDS = 20

type Timings = Iterator[tuple[str, str]]


def peak_of(process: subprocess.Popen[bytes]) -> int:
    with suppress(OSError):
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        return int(found[1]) if found else 0
    return 0


def cell(start: float, kilobytes: int) -> str:
    return f"{time.monotonic() - start:.2f} s, {kilobytes / 1024:.0f} MB"


def time_command(folder: Path, line: str) -> str:
    start, peak = time.monotonic(), 0
    with (folder / ".git/sabot.log").open("wb") as log:
        process = subprocess.Popen([SABOT, *line.split()], cwd=folder, stdout=log, stderr=log)
    while process.poll() is None:
        peak = max(peak, peak_of(process))
        time.sleep(LOOK_SECONDS)
    if process.returncode:
        sys.exit(f"`sabot {line}` has failed: see {log.name}")
    return cell(start, peak)


def time_a_mutant(folder: Path) -> str:
    """A worker's mean time for one, early in a whole run. `sabot verify` can check what is done."""
    command = [str(SABOT), "run", f"--workers={WORKERS}"]
    env = os.environ | {"G_MESSAGES_DEBUG": "sabot"}
    with subprocess.Popen(
        command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        assert run.stderr
        starts = (time.monotonic() for line in run.stderr if b" placed " in line)
        steady = islice(starts, WARMING_MUTANTS, None)
        first = next(steady)
        times = list(takewhile(lambda start: start < first + STEADY_SECONDS, steady))
        run.terminate()
        run.stderr.read()
    return f"{1000 * WORKERS * (times[-1] - first) / len(times):.1f} ms, of {len(times):,}"


def time_call(server: subprocess.Popen[bytes], call: Callable[[], object]) -> str:
    start = time.monotonic()
    call()
    return cell(start, peak_of(server))


@contextmanager
def serving(folder: Path, command: str) -> Iterator[subprocess.Popen[bytes]]:
    pipe = subprocess.PIPE
    with subprocess.Popen([SABOT, command], cwd=folder, stdin=pipe, stdout=pipe) as server:
        try:
            yield server
        finally:
            server.terminate()


def ask(server: subprocess.Popen[bytes], method: str, params: object, *, framed: bool) -> None:
    """Sends a message of JSON-RPC and, unless it is a notice, waits for its answer."""
    assert server.stdin and server.stdout
    is_notice = "/did" in method
    message = {"jsonrpc": "2.0", "method": method, "params": params}
    body = json.dumps(message if is_notice else message | {"id": "own"}).encode() + b"\n"
    server.stdin.write(b"Content-Length: %d\r\n\r\n" % len(body) * framed + body)
    server.stdin.flush()
    answer: dict[str, Any] = {}
    while not is_notice and answer.get("id") != "own":
        line = server.stdout.readline()
        answer = json.loads(server.stdout.read(int(line.split()[1]) + 2) if framed else line)
    if "error" in answer or "'isError': True" in str(answer):
        sys.exit(f"{method}: {answer}")


def time_lsp(folder: Path, survivor: str) -> Timings:
    uri = (folder / SOURCE).as_uri()
    document = {"textDocument": {"uri": uri}}
    text = (folder / SOURCE).read_text()
    place = {"line": text[: text.index("return")].count("\n"), "character": 22}
    with serving(folder, "lsp") as server:
        call = partial(ask, server, framed=True)
        call("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
        call("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 1, "text": text}})
        for name, method, params in (
            ("opening a file", "textDocument/codeLens", document),
            ("hover", "textDocument/hover", document | {"position": place}),
            (
                "actions",
                "textDocument/codeAction",
                document | {"range": {"start": place, "end": place}},
            ),
            (
                "test again",
                "workspace/executeCommand",
                {"command": "sabot.rerun", "arguments": [uri, survivor]},
            ),
        ):
            yield f"lsp: {name}", time_call(server, partial(call, method, params))


def time_mcp(folder: Path, survivor: str) -> Timings:
    with serving(folder, "mcp") as server:
        call = partial(ask, server, framed=False)
        call("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}})
        for tool, arguments in (
            ("list_survivors", {}),
            ("show_mutant", {"id": survivor}),
            ("check_mutant", {"id": survivor}),
        ):
            params = {"name": tool, "arguments": arguments}
            yield f"mcp: {tool}", time_call(server, partial(call, "tools/call", params))


def time_page(folder: Path) -> Timings:
    with serving(folder, "serve") as server:
        assert server.stdout
        address = server.stdout.readline().decode().strip()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for name, path in (("the page", ""), ("its state", "state?0")):
            fetch = partial(opener.open, address + path)
            yield f"serve: {name}", time_call(server, lambda fetch=fetch: fetch().read())  # type: ignore[misc]


def time_commands(folder: Path) -> Timings:
    yield "`run`", time_command(folder, "run")
    shutil.copy(folder / ".sabot/runs/latest.json", folder / MANIFEST)
    mutants = json.loads((folder / MANIFEST).read_bytes())["mutants"]
    survivor = next(each["id"] for each in mutants if each["status"] == "survived")
    yield "mutants", str(len(mutants))
    yield "`run`, nothing changed", time_command(folder, "run")
    for line in (
        *(f"show {what}" for what in ("config", "files", "operators", "mutations", "tests")),
        f"show mutation {survivor}",
        "find",
        *(f"report --report {kind}" for kind in REPORTS),
        f"apply {survivor}",
        "apply --undo",
        "verify --sample 2",
        "morph --sample 2",
    ):
        yield f"`{line.replace(survivor, 'ID')}`", time_command(folder, line)
    yield from time_page(folder)
    yield from time_lsp(folder, survivor)
    yield from time_mcp(folder, survivor)
    yield "`replay`", time_command(folder, f"replay {MANIFEST}")
    for shard in ("1", "2"):
        yield f"`run --shard {shard}/2`, reused", time_command(folder, f"run --shard {shard}/2")
        shutil.copy(folder / ".sabot/runs/latest.json", folder / ".sabot" / shard)
    yield "`merge`", time_command(folder, "merge .sabot/1 .sabot/2")
    yield "`accept ID`", time_command(folder, f"accept {survivor} --reason none")
    yield "`step tend-state`", time_command(folder, "step tend-state")
    source = folder / SOURCE
    source.write_text(source.read_text().replace("a - b if", "-b + a if", 1))
    yield "`run`, one function edited", time_command(folder, "run")
    yield "`run --since`, likewise", time_command(folder, "run --since HEAD --no-cache")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="where the projects are made")
    parser.add_argument("--tests", type=int, nargs="+", default=[200, 2000], help="the sizes")
    parser.add_argument("--lines", type=int, default=5, help="of source, for each test")
    parser.add_argument("--runners", nargs="+", choices=KINDS, help="time these, not the commands")
    parser.add_argument("--run", default="run", help="the runners' command, as with a sample")
    parser.add_argument("--each", action="store_true", help="time one mutant under the runners")
    options = parser.parse_args()
    time_runner = time_a_mutant if options.each else partial(time_command, line=options.run)
    rows: dict[str, list[str]] = {}
    for tests in options.tests:
        for runner in options.runners or ["pytest"]:
            folder = options.work.resolve() / f"{runner}-{tests}"
            shutil.rmtree(folder, ignore_errors=True)
            make(KINDS[runner], folder, tests, options.lines)
            timings = [(runner, time_runner(folder))] if options.runners else time_commands(folder)
            for name, result in timings:
                print(f"{tests} tests, {name}: {result}", file=sys.stderr)
                rows.setdefault(name, [name]).append(result)
    print(tables.table(["", *(f"{tests:,} tests" for tests in options.tests)], rows.values()))


if __name__ == "__main__":
    main()
