"""The manual builds, and its commands run as they are written."""

import re
import shutil
import subprocess

import pytest

from conftest import SABOT, TOOLS, slow
from oracle import REPOSITORY
from scripted_model import ScriptedModel
from test_models import written

pytestmark = pytest.mark.usefixtures("one_core")

CONSOLE = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
# That of serve.md does not end; test_serve.py runs it.
PAGES = [
    slow(path) if path.name in ("models.md", "morph.md") else path
    for path in sorted(REPOSITORY.glob("docs/*.md"))
    if CONSOLE.search(path.read_text()) and path.name != "serve.md"
]


def test_the_site_builds(tmp_path):
    subprocess.run([TOOLS / "dev/bin/mkdocs", "build", "-d", tmp_path], cwd=REPOSITORY, check=True)
    assert "A first run" in (tmp_path / "index.html").read_text()


def answer(asked):
    test = written("assert total([5000]) == 5000", file="tests/test_prices.py")
    return test | {"bugs": [], "verdict": "equivalent", "reasoning": "Both give 0 there."}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_commands(project, page):
    """What a page shows after a prompt is for a copy of the example."""
    example, ignored = REPOSITORY / "examples/python-shop", shutil.ignore_patterns(".sabot")
    shutil.copytree(example, project.root, dirs_exist_ok=True, ignore=ignored)
    project.commit().tool("git", "update-ref", "refs/remotes/origin/main", "HEAD")
    project.env["PATH"] = f"{SABOT.parent}:{project.env['PATH']}:{TOOLS}/dev/bin"
    with ScriptedModel(project) as model:
        model.will_say(answer)
        for step in re.split(r"(?m)^\$ ", "".join(CONSOLE.findall(page.read_text())))[1:]:
            command, *shown = step.splitlines()
            output = subprocess.check_output(
                command, shell=True, cwd=project.root, env=project.env, text=True
            )
            assert [line for line in shown if line != "..." and line not in output] == []
        model.shutdown()
