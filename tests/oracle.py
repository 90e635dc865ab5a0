#!/usr/bin/env python3
"""Write a fixture's expected verdicts the slow way: copy, edit, run pytest.

usage: tests/oracle.py [FIXTURE...]     (after scripts/test has installed the tools)

sabot only lists the edits. A fixture's oracle.json may give the `environment` under .tools/,
more pytest `arguments`, a folder to `import_from`, and console `scripts`.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import venv
from contextlib import suppress
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
FIXTURES = REPOSITORY / "tests" / "fixtures"
TIME_LIMIT = 10


def describe(mutant):
    edit = mutant["edits"][0]
    place = f"{mutant['file']}:{mutant['line']}:{mutant['column']}"
    return f"{place} {mutant['operator']} {json.dumps(edit['replacement'], ensure_ascii=False)}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def make_python(scratch, project, settings):
    tools = REPOSITORY / ".tools" / settings.get("environment", "newest")
    (packages,) = tools.glob("lib/*/site-packages")
    venv.create(scratch / "venv", symlinks=True)
    (own,) = scratch.glob("venv/lib/*/site-packages")
    (own / "paths.pth").write_text(f"{project / settings.get('import_from', '')}\n{packages}\n")
    python = scratch / "venv" / "bin" / "python"
    for name, code in settings.get("scripts", {}).items():
        python.with_name(name).write_text(f"#!{python}\n{code}\n")
        python.with_name(name).chmod(0o755)
    return python


def tests_pass(scratch, project, settings):
    python = make_python(scratch, project, settings)
    (scratch / "original").write_text(str(project))
    variables = {
        "PATH": f"{python.parent}:{os.environ['PATH']}",
        "FIXTURE_OUTSIDE": str(scratch),
        "FIXTURE_PORT": str(free_port()),
    }
    command = [python, "-m", "pytest", "-x", *settings.get("arguments", [])]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, cwd=project, env=variables, start_new_session=True, **quiet
    ) as tests:
        with suppress(subprocess.TimeoutExpired):
            return tests.wait(TIME_LIMIT) == 0
        os.killpg(tests.pid, signal.SIGKILL)
    return False


def verdict(fixture, edits):
    settings = json.loads((fixture / "oracle.json").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(fixture, Path(scratch, "project"))
        for edit in reversed(edits):
            file = project / edit["file"]
            text = file.read_bytes()
            text = text[: edit["start"]] + edit["replacement"].encode() + text[edit["end"] :]
            file.write_bytes(text)
            check = [
                sys.executable,
                "-c",
                "import sys; compile(sys.stdin.buffer.read(), '', 'exec')",
            ]
            if subprocess.run(check, input=text, capture_output=True).returncode:
                return "invalid"
        return "undetected" if tests_pass(Path(scratch), project, settings) else "detected"


def write_expected(fixture):
    if verdict(fixture, []) != "undetected":
        sys.exit(f"{fixture.name} fails without a mutant")
    command = [REPOSITORY / "build" / "sabot", "show", "mutations", "--format", "json"]
    mutants = json.loads(subprocess.check_output(command, cwd=fixture))
    lines = [
        f"{verdict(fixture, each['edits']):10} {describe(each)}\n"
        for each in mutants
        if each["status"] != "ignored"
    ]
    (fixture / "expected.txt").write_text("".join(lines))


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(os.listdir(FIXTURES)):
        write_expected(FIXTURES / name)
