"""Damaged input to each parser that sabot has of its own: no crash, no leak and no hang.

FUZZ_SEED and FUZZ_FACTOR give other rounds, and that many times more.
"""

import json
import os
import re
import subprocess
import textwrap
from pathlib import Path
from random import Random

import pytest

import scramble
from conftest import SABOT, slow
from scramble import scramble_bytes, scramble_json
from test_selection import REPORTS, SOURCE
from test_workflows import BOUGH_JSON, BOUGH_TOML, BOUGH_YAML, RUINATOR

pytestmark = pytest.mark.usefixtures("one_core")

BOUNDARY = "--operator=comparison-boundary,comparison-negation"
KINDS = ("html", "json", "markdown", "sarif", "stryker", "muto-xml", "github")
SETTINGS = """
    include = ["*.py"]
    operators = ["boolean", "comparison-boundary"]
    skip = ['((identifier) @skip (#match? @skip "^x{1,2}$"))']
    shard = "1/2"
    time_budget = "90s"
    max_mutants = 3
    fail_under = 0.8
    env.A = "b"
    lang.py.exclude = ["{a,b}/[!x]?.py"]
    [suite.own]
    folder = "."
    test_command = "A=1 python -m pytest -k 'a b'"
"""
RULES = """
    language: python
    operators:
      - name: other-limit
        category: boundary
        severity: high
        query: '((integer) @site (#not-eq? @site "0"))'
        replacement: ["${site} + 1", "-${site}"]
"""


def rounds(count):
    first = int(os.environ.get("FUZZ_SEED", 0)) * 10**6
    return map(Random, range(first, first + count * int(os.environ.get("FUZZ_FACTOR", 1))))


def endure(project, *words, statuses=(0, 2), given=b""):
    """What was given to it stays in the test's folder."""
    options = {"cwd": project.root, "env": project.env, "capture_output": True, "timeout": 100}
    done = subprocess.run([SABOT, *words], input=given, **options)
    log = done.stderr.decode(errors="replace")
    assert done.returncode in statuses, log
    assert not done.returncode or "sabot: " in log
    return done


def test_manifests(project):
    project.copy("plain").sabot("run", "--shard=1/1")
    manifest = project.manifest
    commands = [
        ("report", "--output=out", *(f"--report={kind}" for kind in KINDS)),
        ("report", "--baseline=.sabot/runs/latest.json", "--report=none", "--format=markdown"),
        ("merge", "--output=merged.json", ".sabot/runs/latest.json"),
        ("show", "tests"),
        ("show", "mutation", manifest["mutants"][0]["id"], "--format=markdown"),
    ]
    for random in rounds(40):
        project.write({".sabot/runs/latest.json": scramble_json(manifest, random)})
        endure(project, *random.choice(commands), statuses=(0, 1, 2))


def test_coverage_files(project):
    files = {"pkg/a.py": {"executed_lines": [1, 3], "missing_lines": [5]}}
    cobertura = """<coverage><sources><source>/elsewhere</source></sources><packages><package>
        <classes><class filename="pkg/a.py"><lines><line number="3" hits="1"/></lines></class>
        </classes></package></packages></coverage>"""
    project.write({"pkg/a.py": SOURCE})
    for random in rounds(15):
        text = random.choice([*REPORTS.values(), cobertura, None])
        damaged = (
            scramble_bytes(text.encode(), random)
            if text
            else scramble_json({"meta": {}, "files": files}, random)
        )
        project.write({"report": damaged})
        endure(project, "show", "mutations", "py", "pkg/a.py", "--config.coverage_files=report")


FILES = {
    "sabot.toml": SETTINGS,
    "bough.config.toml": BOUGH_TOML,
    ".config/bough.yml": BOUGH_YAML,
    ".bough.json": BOUGH_JSON,
    "ruinator.toml": RUINATOR,
    "own.yaml": RULES,
}


@pytest.mark.parametrize("name", [slow(name) if "bough." in name else name for name in FILES])
def test_settings_and_rules(project, name):
    text = FILES[name]
    project.copy("plain").write({"lcov.info": "SF:age.py\nDA:2,1\n", "sub/file": ""})
    words = ("show", "mutations", *["--config.plugins=own.yaml"] * (text == RULES))
    data = (textwrap.dedent(text) if isinstance(text, str) else json.dumps(text)).encode()
    endure(project.write({name: data}), *words, statuses=[0])
    statuses = set()
    for random in rounds(15):
        is_text = isinstance(text, str)
        project.write(
            {name: scramble_bytes(data, random) if is_text else scramble_json(text, random)}
        )
        statuses.add(endure(project, *words).returncode)
    assert 2 in statuses


def test_since_finds_just_the_new_lines(project):
    """Those around them look like the lines of a diff."""
    names = ["a.py", "a b.py", 'q"\\.py', "é\t.py", "dir/+++ b.py", "@@ -1 +1 @@.py"]
    fillers = ["++ b", "-- a", "diff --git a b", "@@ -1 +1,9 @@", "\\ No newline", "", "\f", "+"]

    def line(random, number):
        return (
            f"x = {number} > 0" if random.random() < 0.6 else f"'''\n{random.choice(fillers)}\n'''"
        )

    def write(files, random):
        for name, lines in files.items():
            text = "\n".join(lines) + random.choice(["", "\n"])
            project.write({name: text.replace("\n", random.choice(["\n", "\r\n"])).encode()})

    for random in rounds(4):
        fresh = iter(random.sample(range(10**6), 1000))
        files = {
            name: ["pass", *(line(random, next(fresh)) for _ in range(9)), "pass"] for name in names
        }
        write(files, random)
        project.write({"pyproject.toml": f"# {next(fresh)}"}).commit()
        added = set()
        for name in random.choices(names, k=12):
            del files[name][random.randrange(1, len(files[name]) - 1)]
            added.add((name, new := line(random, next(fresh))))
            files[name].insert(random.randrange(1, len(files[name])), new)
        write(files, random)
        listed = project.json("show", "mutations", "--since=HEAD", "--operator=comparison-boundary")
        lines = {name: "\n".join(each).split("\n") for name, each in files.items()}
        found = {(each["file"], lines[each["file"]][each["line"] - 1]) for each in listed}
        wanted = {(name, new) for name, new in added if new in lines[name] and ">" in new}
        # git may take a moved filler for the unchanged part, and its neighbours for new.
        assert wanted <= found
        assert len(found) <= 3 * 12


def lsp_messages(project, mutant):
    document = {"uri": (project.root / "age.py").as_uri(), "version": 1}
    place = {"line": 2, "character": 11}
    text = (project.root / "age.py").read_text()
    about = {
        "didOpen": {"textDocument": document | {"text": text}},
        "didChange": {"contentChanges": [{"text": "# 😀\n" + text}]},
        "hover": {"position": place},
        "codeAction": {"range": {"start": place, "end": place}},
        "codeLens": {},
        "didSave": {},
    }
    return {
        **{
            f"textDocument/{name}": {"textDocument": document} | each
            for name, each in about.items()
        },
        "workspace/executeCommand": {
            "command": "sabot.rerun",
            "arguments": [document["uri"], mutant],
        },
        "$/cancelRequest": {"id": 1},
    }.items()


def mcp_messages(_, mutant):
    calls = {
        "run": {"paths": ["age.py:1-3"], "max_mutants": 2},
        "list_survivors": {"paths": ["age.py"], "offset": 0},
        "show_mutant": {"id": mutant},
        "check_mutant": {"id": mutant},
    }
    meta = {"progressToken": 1, "io.modelcontextprotocol/protocolVersion": "2026-07-28"}
    return [
        *(("tools/call", {"name": name, "arguments": each}) for name, each in calls.items()),
        ("initialize", {"protocolVersion": "2025-11-25"}),
        ("tools/list", {"_meta": meta}),
        ("notifications/cancelled", {"requestId": 1}),
    ]


@pytest.mark.parametrize(("server", "messages"), [("lsp", lsp_messages), ("mcp", mcp_messages)])
def test_json_rpc(project, server, messages):
    mutant = project.copy("plain").json("run", BOUNDARY)["mutants"][0]["id"]
    usual = [
        {"jsonrpc": "2.0", "method": method, "params": params}
        | ({} if re.search("did|cancel", method) else {"id": 1})
        for method, params in messages(project, mutant)
    ]
    sent = [
        b'{"id": 0, "method": "initialize", "params": {}}',
        *(scramble_json(random.choice(usual), random) for random in rounds(150)),
        b'{"id": "last", "method": "%s"}' % (b"ping" if server == "mcp" else b"shutdown"),
    ]
    frame = b"Content-Length: %d\r\n\r\n%s" if server == "lsp" else b"%.0r\n%s\n"
    given = b"".join(frame % (len(each), each) for each in sent if each)
    assert b'{"id":"last","result"' in endure(project, server, statuses=[0], given=given).stdout


DAMAGED_AGENT = """
    import os, random, sys
    from scramble import scramble_value
    if channel := sys.modules.get("sabot_agent.channel"):
        send = channel.Channel.send
        def send_damaged(self, **message):
            draw = random.Random(f"{os.environ['DAMAGE']} {sorted(message)} {message.get('key')}")
            # Another number would name a stranger's process, and no event would leave it waiting.
            spared = ("pid", "event", "lingers")
            send(self, **scramble_value(message, draw, spared) if draw.random() < 0.3 else message)
        channel.Channel.send = send_damaged
        open(os.environ["FIXTURE_OUTSIDE"] + "/damaged", "w").close()
"""


def test_the_agent_protocol(project):
    project.copy("plain").write({"conftest.py": DAMAGED_AGENT})
    project.write({"scramble.py": Path(scramble.__file__).read_bytes()})
    for random in rounds(3):
        project.env["DAMAGE"] = str(random.random())
        words = ("run", "age.py", "--no-cache", BOUNDARY, f"--config.writable={project.outside}")
        endure(project, *words, statuses=(0, 3, 4))
    assert (project.outside / "damaged").exists()
