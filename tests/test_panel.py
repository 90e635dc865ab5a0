"""The IntelliJ plugin's panel, under Xvfb and against sabot."""

import json
import subprocess

import pytest

from conftest import wait_until
from oracle import REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")

PLUGIN = REPOSITORY / "integrations/intellij"
AGE = "def is_adult(age):\n    limit = 18\n    return age >= limit\n"
TESTS = "from shop.age import is_adult\ndef test_ages(): assert is_adult(30) and not is_adult(3)\n"
SETTINGS = """
    operators = ["comparison-boundary", "comparison-negation"]
    test_command = "python -m pytest"
"""


@pytest.fixture
def user(project, jvm_tools):
    classes = project.outside / "classes"
    gson = (PLUGIN / "build.gradle.kts").read_text().split('implementation("')[1].split('"')[0]
    copy = ("dependency:copy", f"-Dartifact={gson}", "-Dmdep.stripVersion")
    project.tool("mvn", "-q", "-B", *copy, f"-DoutputDirectory={classes}")
    path = f"{classes}:{classes}/gson.jar"
    sources = [*PLUGIN.glob("src/main/**/panel/*.java"), REPOSITORY / "tests/panel/User.java"]
    project.tool("javac", "-Xlint:all,-classfile", "-Werror", "-cp", path, "-d", classes, *sources)
    screen = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1200x420x24")
    with subprocess.Popen(
        [*screen, "java", "-cp", path, "sabot.intellij.panel.User"],
        cwd=project.root,
        env=project.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def do(*steps):
            for step in steps:
                print(step, file=process.stdin, flush=True)
                seen = json.loads(process.stdout.readline())
            return seen

        yield do


def finish(user):
    return wait_until(lambda: (seen := user("wait"))["button"] == "Run" and seen)


@pytest.mark.toolchains
def test_a_user_runs_reads_jumps_and_stops(project, user):
    files = {"shop/age.py": AGE, "other.py": AGE, "test_age.py": TESTS, "sabot.toml": SETTINGS}
    project.write(files)
    user("module ./shop", "press")
    seen = finish(user)
    assert seen["rows"] == [["survived", "shop/age.py", 3, "comparison-boundary"]]
    assert seen["progress"] == "1 of 2 mutants were not noticed"
    assert "Score: 50.0%" in seen["log"]
    seen = user("open-first")
    assert seen["opened"] == "shop/age.py:3:16"
    assert "+     return age > limit" in seen["detail"]
    assert len(user("list-all")["rows"]) == 2

    project.write({"sabot.toml": SETTINGS + "    build_command = '! grep -r limit_mt shop'"})
    user("action all morph operations", "press")
    assert finish(user)["progress"] == "1 of 3 variants were noticed"
    user("list-all")
    seen = user("open-first", f"photograph {project.outside}/panel.png")
    assert seen["rows"] == [["build failed", "shop/age.py", 2, "rename-local"]]
    assert "shop/age.py:    limit_mt = 18" in seen["detail"]

    user('compare grep -q _mt "$SABOT_FILE" || sleep 100', "press")
    wait_until(lambda: "Build:" in user("wait")["log"])
    user("press")
    assert finish(user)["progress"] == "Stopped"

    project.write({"sabot.toml": "build_command = 'echo no compiler; false'"})
    user("press")
    seen = finish(user)
    assert seen["progress"] == "sabot has failed: see the log"
    assert "no compiler" in seen["log"]
