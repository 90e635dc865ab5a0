#!/usr/bin/env python3
"""Write a fixture's expected verdicts the slow way: copy, edit, run the tests.

usage: tests/oracle.py [FIXTURE...]     (after scripts/test has installed the tools)

sabot only lists the edits. A fixture's oracle.json may give the `environment` under .tools/,
more pytest `arguments`, a folder to `import_from`, and console `scripts`. That of a JavaScript
fixture gives `commands` by framework, each of which gets a file of verdicts, and may give a
`check`, whose failure makes a mutant invalid. That of a Maven fixture says `build`. That of a
compiled one gives the commands to `compile` and to `test`.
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
TIME_LIMIT = 20
MAVEN_TIME_LIMIT = 150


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


def link_packages(project, environment):
    packages = REPOSITORY / ".tools" / f"node-{environment}" / "node_modules"
    (project / "node_modules").mkdir(exist_ok=True)
    for package in packages.iterdir():
        (project / "node_modules" / package.name).symlink_to(package)


def succeeds(command, scratch, project, programs, more=None):
    (scratch / "original").write_text(str(project))
    variables = {
        "PATH": f"{programs}:{os.environ['PATH']}",
        "CI": "true",
        "FIXTURE_OUTSIDE": str(scratch),
        "FIXTURE_PORT": str(free_port()),
        **(more or {}),
    }
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, cwd=project, env=variables, start_new_session=True, **quiet
    ) as tests:
        with suppress(subprocess.TimeoutExpired):
            return tests.wait(TIME_LIMIT) == 0
        os.killpg(tests.pid, signal.SIGKILL)
    return False


def python_verdict(scratch, project, settings, files):
    check = [sys.executable, "-c", "import sys; compile(sys.stdin.buffer.read(), '', 'exec')"]
    for file in files:
        if subprocess.run(check, input=file.read_bytes(), capture_output=True).returncode:
            return "invalid"
    python = make_python(scratch, project, settings)
    command = [python, "-m", "pytest", "-x", *settings.get("arguments", [])]
    return "undetected" if succeeds(command, scratch, project, python.parent) else "detected"


def node_verdict(scratch, project, settings, files):
    link_packages(project, "newest")
    place = (scratch, project, project / "node_modules/.bin")
    checks = [["node", "--check", file] for file in files if file.suffix == ".js"]
    if not all(succeeds(each, *place) for each in [*checks, settings.get("check", "true").split()]):
        return "invalid"
    return "undetected" if succeeds(["sh", "-c", settings["command"]], *place) else "detected"


def maven_verdict(scratch, project, settings, files):
    command = ["timeout", str(MAVEN_TIME_LIMIT), "mvn", "-q", "-B", "test"]
    command.append("-Dkotlin.compiler.daemon=false")
    variables = os.environ | {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    done = subprocess.run(command, cwd=project, env=variables, capture_output=True)
    if b"Compilation failure" in done.stdout:
        return "invalid"
    return "detected" if done.returncode else "undetected"


def compiled_verdict(scratch, project, settings, files):
    if subprocess.run(settings["compile"], shell=True, cwd=project, capture_output=True).returncode:
        return "invalid"
    command = ["sh", "-c", f"ulimit -d 4000000; {settings['test']}"]
    return "undetected" if succeeds(command, scratch, project, project, os.environ) else "detected"


def verdict(fixture, settings, edits):
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(fixture, Path(scratch, "project"))
        for edit in reversed(edits):
            file = project / edit["file"]
            text = file.read_bytes()
            text = text[: edit["start"]] + edit["replacement"].encode() + text[edit["end"] :]
            file.write_bytes(text)
        judge = node_verdict if "command" in settings else python_verdict
        judge = maven_verdict if "build" in settings else judge
        judge = compiled_verdict if "compile" in settings else judge
        return judge(Path(scratch), project, settings, [project / edit["file"] for edit in edits])


def write_verdicts(fixture, settings, name):
    if verdict(fixture, settings, []) != "undetected":
        sys.exit(f"{fixture.name} fails without a mutant")
    command = [REPOSITORY / "build" / "sabot", "show", "mutations", "--format", "json"]
    mutants = json.loads(subprocess.check_output(command, cwd=fixture))
    lines = [
        f"{verdict(fixture, settings, each['edits']):10} {describe(each)}\n"
        for each in mutants
        if each["status"] != "ignored"
    ]
    (fixture / f"{name}.txt").write_text("".join(lines))


def write_expected(fixture):
    settings = json.loads((fixture / "oracle.json").read_text())
    if "commands" not in settings:
        write_verdicts(fixture, settings, "expected")
    for framework, command in settings.get("commands", {}).items():
        write_verdicts(fixture, settings | {"command": command}, framework)


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(os.listdir(FIXTURES)):
        write_expected(FIXTURES / name)
