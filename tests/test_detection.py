"""A project needs no settings; where it has some, they are checked and obeyed."""

import json
import sys

import pytest

from conftest import REPOSITORY, TOOLS, expected

pytestmark = pytest.mark.usefixtures("one_core")

UV_PROJECT = """
    [project]
    name = "age"
    version = "1"
    requires-python = ">=3.10"
    [dependency-groups]
    dev = ["pytest==9.2.0"]
"""


def test_says_what_it_chose(project):
    log = project.copy("plain").sabot("run").stderr
    assert "Sources: 1 file (age.py), 10 mutants" in log
    assert "Tests: python -m pytest" in log
    assert "from the active environment" in log
    assert "2 tests passed" in log


def test_sources_are_told_from_the_rest(project):
    others = ["tests/helper.py", "pkg/test_a.py", "conftest.py", "setup.py", "docs/conf.py"]
    others += ["venv/lib/x.py", "ignored/x.py"]
    project.write(dict.fromkeys([*others, "pkg/a.py", "src/b/c.py"], "x = 1\n"))
    project.write({"venv/pyvenv.cfg": "", ".gitignore": "ignored/\n"}).tool("git", "init", "-q")
    assert project.json("show", "files", "python") == ["pkg/a.py", "src/b/c.py"]
    copied = project.json("show", "files")
    assert "ignored/x.py" in copied
    assert "venv/lib/x.py" not in copied


def test_unittest_without_pytest(project):
    log = project.copy("plain").activate("bare").sabot("run").stderr
    assert "python -m unittest discover" in log
    assert project.verdicts() == expected("plain")


def test_django_without_pytests_plugin(project):
    project.activate("plugins").write({
        "site/manage.py": """
            import os, django.core.management
            os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
            django.core.management.execute_from_command_line()
        """,
        "site/settings.py": "DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}",
        "site/own.py": "def is_adult(age):\n    return age >= 18\n",
        "site/tests.py": """
            import django.test, own
            class Own(django.test.TestCase):
                def test_adult(self): self.assertTrue(own.is_adult(18))
        """,
    })  # fmt: skip
    assert project.json("run", "--operator=comparison-boundary")["summary"]["killed"] == 1
    project.write({"site/pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings"})
    assert project.json("show", "config", cwd="site")["test_command"] == "python -m pytest"


@pytest.mark.parametrize(
    ("check", "runner"),
    [("tsc", "command"), ("tsc -p types", "mocha"), ("tsc --project types/built.json", "command")],
)
def test_tsc_only_checks_types_where_its_settings_say_so(project, check, runner):
    project.write({
        "package.json": json.dumps({"scripts": {"test": f"date && {check} && mocha"}}),
        "tsconfig.json": '{"compilerOptions": {\n// "noEmit": true\n}}',
        "quiet.json": '{"extends": "./tsconfig.json", "compilerOptions": {"noEmit": true}}',
        "types/tsconfig.json": '{"extends": ["@tsconfig/node26", "../quiet"]}',
        "types/built.json": '{"extends": "../quiet.json", "compilerOptions": {"noEmit": false}}',
        "own.ts": "",
    })  # fmt: skip
    assert project.json("show", "config")["runner"] == runner


def test_uv(project):
    project.copy("plain").write({"pyproject.toml": UV_PROJECT}).activate(None)
    project.tool(TOOLS / "dev/bin/uv", "sync", "--quiet", "--python", sys.executable)
    log = project.sabot("run", "--test-command", "uv run pytest").stderr
    assert f"{project.root}/.venv/bin/python" in log
    assert "pytest runner" in log
    assert project.verdicts() == expected("plain")


def test_poetry(project):
    project.copy("plain").activate(None).write({
        "pyproject.toml": "[tool.poetry]\npackage-mode = false\n"
        "[tool.poetry.dependencies]\npython = '>=3.10'\n",
    })  # fmt: skip
    del project.env["VIRTUAL_ENV"]
    (project.outside / "poetry").symlink_to(TOOLS / "dev/bin/poetry")
    project.env["PATH"] = f"{project.outside}:{project.env['PATH']}"
    project.env["POETRY_VIRTUALENVS_PATH"] = str(project.outside / "environments")
    project.tool("poetry", "install", "--quiet")
    assert "from poetry's environment" in project.sabot("run").stderr
    assert project.verdicts() == expected("plain")


def test_from_a_folder_inside_the_project(project):
    project.copy("plain").write({"pyproject.toml": "", "docs/index.md": ""})
    project.sabot("run", "../age.py:3", cwd="docs")
    assert project.verdicts() == {k: v for k, v in expected("plain").items() if ":3:" in k}


def test_any_command_with_set_up_build_and_reset(project):
    project.copy("plain").write({
        "sabot.toml": """
            setup_command = "echo $SABOT_WORKER > installed"
            reset_command = "echo ready > reset"
            build_command = "! grep -q 'limit = 19' age.py && mkdir -p out && cp age.py out/"
            test_command = "test -s installed -a -s reset -a $GREETING = hi && cp test_age.py out && cd out && python -m unittest"
            env.GREETING = "hi"
        """,  # noqa: E501
    }).sabot("run")  # fmt: skip
    assert project.verdicts() == expected("plain") | {'age.py:2:26 number "19"': "invalid"}


def test_pytest_inside_another_command(project):
    project.copy("shapes").sabot("run", "shapes.py:50-60", "--test-command", "true && pytest -q")
    assert project.verdicts().items() <= expected("shapes").items()
    assert len(project.left_out()) == 2


def test_a_command_that_fails_on_any_edit(project):
    project.copy("plain").tool("sh", "-c", "md5sum age.py > sums")
    log = project.sabot("run", "--test-command", "md5sum -c sums", status=3).stderr
    assert "fail when a comment is added" in log


def test_failing_baseline(project):
    project.copy("plain").write({"test_bad.py": "def test_bad():\n    assert 1 == 2, 'oh dear'\n"})
    result = project.sabot("run", status=3)
    assert "failed: test_bad.py::test_bad" in result.stderr
    assert "AssertionError: oh dear" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--test-command", "no-such-tool"], 3, "cannot be run. Install"),
        (["--test-command", "pytest -k nothing"], 3, "finds no tests"),
        (["--build-command", "echo broken; false"], 3, "broken"),
        (["--config.python=no-such-python"], 2, "does not run as Python 3"),
        (["--config.include=lib/**"], 2, "'lib/**' in `include` matches no file"),
        (["nothing/*.py"], 2, "has no file to mutate"),
        (["missing.py"], 2, "there is no file or folder 'missing.py'"),
        (["age.py:6-7"], 2, "nothing that sabot can mutate"),
        (["age.py:5-2"], 2, "has no lines"),
        (["--wrokers", "2"], 2, "Did you mean '--workers'?"),
        (["--workers", "two"], 2, "--workers: 'workers' takes a whole number"),
        (["--format", "jsno"], 2, "Did you mean 'json'?"),
        (["--runner", "pytest", "--test-command", "make test"], 2, "--runner command"),
    ],
)
def test_what_goes_wrong_is_explained(project, arguments, status, message):
    assert message in project.copy("plain").sabot("run", *arguments, status=status).stderr


def test_missing_pytest(project):
    log = project.copy("threads").activate("bare").sabot("run", status=2).stderr
    assert "pytest is not installed for" in log


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\nwokers = 2", "sabot.toml:3: unknown key 'wokers'. Did you mean 'workers'?"),
        (
            "runner = 'pytets'",
            "sabot.toml:1: 'runner' has no value 'pytets'. Did you mean 'pytest'",
        ),
        ("operators = ['bolean']", "Did you mean 'boolean'?"),
        ("[run]\nseed = 1", "sabot.toml:2: unknown key 'run.seed'. Did you mean 'seed'?"),
        ("workers = -1", "sabot.toml:1: 'workers' must be from 0 to 1024"),
        ("include = 'src'", "sabot.toml:1: 'include' takes a list"),
        ("seed = 1\nseed = ", "sabot.toml:2: "),
        ("seed = 1\nclé = 1", "sabot.toml:2: "),
    ],
)
def test_bad_settings(project, text, message):
    project.copy("plain").write({"sabot.toml": text})
    assert message in project.sabot("run", status=2).stderr


def test_a_text_may_go_on_with_any_letter(project):
    project.copy("plain").write({"sabot.toml": 'test_command = """echo \\\n  été"""'})
    assert project.json("show", "config")["test_command"] == "echo été"


def test_flags_win_over_the_file(project):
    project.copy("plain").write({"sabot.toml": b"\xef\xbb\xbfseed = 1\r\nworkers = 3\r\n"})
    settings = project.json("show", "config", "--seed", "2", "--config.exclude=a.py")
    assert (settings["seed"], settings["workers"], settings["exclude"]) == (2, 3, ["a.py"])
    assert settings["test_command"] == "python -m pytest"


def test_every_setting_is_documented(project):
    manual = (REPOSITORY / "docs/configuration.md").read_text()
    keys = project.copy("plain").json("show", "config")
    assert [key for key in keys if f"| `{key}` |" not in manual] == []
