"""`sabot mcp`, under the official SDK's client."""

import asyncio
import json
import re
import shutil
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from conftest import SABOT, slow, wait_until
from oracle import REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")

EDGE_TEST = "from shop.prices import shipping\ndef test_edge(): assert shipping(5000) == 0\n"


async def close_the_loop(project, mode):
    server = StdioServerParameters(
        command=str(SABOT), args=["mcp"], env=project.env, cwd=project.root
    )
    async with Client(server, mode=mode) as client:
        progress = []

        async def note(done, total, _):
            progress.append((done, total))

        async def call(tool, fails=False, **arguments):
            result = await client.call_tool(tool, arguments, progress_callback=note)
            assert result.is_error == fails, result.content
            return result.content[0].text

        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools == ["run", "list_survivors", "show_mutant", "check_mutant"]
        assert "The tests noticed" in await call("run", paths=["src/shop/prices.py:10-21"])
        assert progress == sorted(set(progress))
        assert progress[-1] == (len(project.manifest["mutants"]),) * 2

        survivors = await call("list_survivors")
        chosen = re.search(r"^(\w+) \S+:14:26 in shipping", survivors, re.MULTILINE)[1]
        assert chosen not in await call("list_survivors", offset=99)
        shown = await call("show_mutant", id=chosen)
        assert "+ return 0 if subtotal > FREE_SHIPPING_FROM" in shown
        assert "test_large_order_ships_free" in shown
        assert "survived" in await call("check_mutant", id=chosen)

        project.write({"tests/test_edge.py": EDGE_TEST})
        assert "killed by tests/test_edge.py::test_edge" in await call("check_mutant", id=chosen)
        assert chosen not in await call("list_survivors")
        assert "ffff" in await call("show_mutant", fails=True, id="ffff")
        return client.protocol_version


@pytest.mark.parametrize(
    ("mode", "revision"), [("auto", "2026-07-28"), slow("legacy", "2025-11-25")]
)
def test_from_a_run_to_a_kill(project, mode, revision):
    shutil.copytree(REPOSITORY / "examples/python-shop", project.root, dirs_exist_ok=True)
    assert asyncio.run(close_the_loop(project, mode)) == revision


def test_a_cancelled_run_bad_messages_and_a_run_of_the_changes(project):
    tests = """
        import os, pathlib, time, own
        def test_it():
            outside = pathlib.Path(os.environ["FIXTURE_OUTSIDE"])
            (outside / "started").touch()
            time.sleep(60 * (outside / "slow").exists())
            assert own.is_adult(18)
    """
    source = "def is_adult(age):\n    return age >= 18\n"
    project.write({"own.py": source, "test_own.py": tests}).commit()
    (project.outside / "slow").touch()
    options = ("mcp", "--operator=comparison-boundary", f"--config.writable={project.outside}")
    with project.start(*options, stdin=subprocess.PIPE) as server:

        def send(line):
            print(line, file=server.stdin, flush=True)

        def call(number, tool, **arguments):
            params = {"name": tool, "arguments": arguments}
            send(
                json.dumps(
                    {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
                )
            )

        def receive(number):
            answer = json.loads(server.stdout.readline())
            assert answer["id"] == number
            return (
                answer["error"]["code"]
                if "error" in answer
                else answer["result"]["content"][0]["text"]
            )

        call(1, "run")
        wait_until((project.outside / "started").exists)
        call(2, "run")
        assert "under way" in receive(2)
        send('{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}')
        send("{ no JSON")
        assert receive(None) == -32700
        for paths in ("own.py", [1, "own.py"]):
            call(3, "run", paths=paths)
            assert "`paths` must be" in receive(3)
        call(4, "walk")
        assert receive(4) == -32602

        (project.outside / "slow").unlink()
        project.write({"own.py": source + "def is_old(age):\n    return age > 80\n"})
        call(5, "run", since="HEAD")
        assert re.match(r"The tests noticed 0 of 1 .*\n\w+ own.py:4:16 in is_old", receive(5))
        server.stdin.close()
        assert server.wait() == 0
    assert not list(project.temporary.iterdir())
