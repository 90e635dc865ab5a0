"""Users of bough and ruinator keep their files and their habits."""

import json
from pathlib import Path

import pytest

from conftest import expected

QUERY = '((assignment left: (identifier) @_name) @skip (#eq? @_name "label"))'
BOUGH_TOML = f"""
    base_root_dir = "."
    include = ["**/*"]
    exclude = ["*.log"]
    workers = 2
    threads = 1
    env.WHERE = "top"
    timeout.relative = 9
    init = {{cmd = "touch installed", timeout.absolute = 20}}
    reset.cmd = "true"
    test = {{cmd = "test $WHERE = test -a -e ../installed && python -m unittest discover ..", pwd = "sub", env.WHERE = "test", timeout.absolute = 30}}
    find = {{number = 3, number_per_file = 2, factors = ["TSNodeDepth"]}}
    [lang.py]
    include = ["*.py"]
    exclude = ["other.py"]
    skip.query = ['{QUERY}']
"""  # noqa: E501
BOUGH_YAML = """
    base_root_dir: ..
    include: ["**/*"]
    workers: 2
    test: {cmd: python -m pytest}
    lang: {py: {include: ["*.py"]}}
"""
BOUGH_JSON = {
    "base_root_dir": ".",
    "include": ["**/*"],
    "workers": 2,
    "pwd": None,
    "test": {"cmd": "python -m pytest"},
    "lang": {"py": {"include": ["*.py"], "skip": None}},
}
RUINATOR = """
    [ruinator]
    test_command = "python -m pytest"
    timeout_seconds = 60
    seed = 4
    [ruinator.scope]
    include = ["*.py"]
    exclude = ["other.py"]
    coverage_file = "lcov.info"
    [ruinator.selection]
    categories = ["boundary", "logic"]
    languages = ["python"]
    max_mutants = 3
    per_file_per_category = 2
    [ruinator.llm]
    provider = "none"
"""


def assert_init_keeps_the_settings(project):
    before = project.json("show", "config")
    project.sabot("init")
    assert "sabot.toml:" in project.sabot("show", "config", "--format", "verbose").stdout
    assert project.json("show", "config") == before


def test_bough(project):
    files = {"bough.config.toml": BOUGH_TOML, "other.py": "x = 1\n", "a.js": "x = 1\n", "a.log": ""}
    project.copy("plain").write(files | {"sub/keep": "", ".bough/state/old": ""})
    assert ".bough/state" in project.sabot("run", cwd="sub").stderr
    assert project.verdicts() == {k: v for k, v in expected("plain").items() if "string" not in k}
    assert ".bough/state" not in project.sabot("run", "--max-mutants", "1").stderr
    assert "a.log" not in project.json("show", "files")
    assert len(project.json("find")) == 2
    settings = project.json(
        "show", "config", "--config.test.cmd=true", "--config.find.number-per-file=5"
    )
    assert settings["test_command"] == "cd sub && export WHERE=test && true"
    assert (settings["timeout_seconds"], settings["find.number_per_file"]) == (30, 5)
    assert_init_keeps_the_settings(project)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".config/bough.yml", BOUGH_YAML),
        (".bough.json", json.dumps(BOUGH_JSON).encode("utf-8-sig")),
    ],
)
def test_boughs_other_files(project, name, text):
    settings = project.copy("plain").write({name: text}).json("show", "config")
    assert (settings["workers"], settings["runner"], settings["languages"]) == (2, "pytest", ["py"])
    assert project.json("show", "files", "py") == ["age.py"]


def test_ruinator(project):
    project.copy("plain").write(
        {"ruinator.toml": RUINATOR, "lcov.info": "SF:age.py\nDA:2,1\nDA:3,1\n"}
    )
    project.sabot("run")
    categories = [each["category"] for each in project.manifest["mutants"]]
    assert sorted(set(categories)) == ["boundary", "logic"]
    assert (len(categories), project.manifest["seed"]) == (3, 4)
    assert project.manifest["settings"]["survivor_reruns"] == 3
    assert_init_keeps_the_settings(project)


def test_a_misspelled_foreign_key(project):
    project.copy("plain").write({"ruinator.toml": "[ruinator]\nsede = 1\n"})
    log = project.sabot("run", status=2).stderr
    assert "ruinator.toml:2: unknown key 'ruinator.sede'. Did you mean 'ruinator.seed'?" in log


def test_a_mutation_for_pasting(project):
    (mutant,) = project.copy("plain").json("show", "mutations", "--operator", "comparison-boundary")
    text = project.sabot("show", "mutation", mutant["id"], "--format", "markdown").stdout
    function = (project.root / "age.py").read_text().split("\n\n")[0]
    assert f"```python\n{function}\n```" in text
    assert f"```python\n{function.replace('>=', '>')}\n```" in text


def test_steps(project):
    project.copy("plain").write({
        "sabot.toml": """
            workers = 2
            setup_command = "echo $SABOT_WORKER > installed"
            reset_command = "touch reset"
            test_command = "test -s installed && python -m unittest"
        """,
    }).env["XDG_STATE_HOME"] = str(project.outside)  # fmt: skip
    before = project.files()
    survivor, victim = (
        project.json("show", "mutations", "--operator", f"comparison-{kind}")[0]["id"]
        for kind in ("boundary", "negation")
    )
    assert "tend-workspaces" in project.sabot("step", "init-workspace", "1", status=2).stderr
    assert project.json("step", "tend-state") == {"mutants": 10, "pending": 10, "removed": 0}
    root = Path(project.json("step", "tend-workspaces")[1]["path"])
    for step in ("init-workspace", "reset-workspace"):
        project.sabot("step", step, "2")
    assert (root / "installed").read_text() == "2\n"
    assert (root / "reset").exists()
    for mutant, status, text in ((survivor, "survived", "age > "), (victim, "killed", "age < ")):
        project.sabot("step", "apply-mutation", "2", mutant)
        assert project.json("step", "test-mutation", "2", mutant)["status"] == status
        assert text in (root / "age.py").read_text()
        project.sabot("step", "unapply-mutation", "2", mutant)
    assert (root / "age.py").read_bytes() == (project.root / "age.py").read_bytes()
    assert [each["id"] for each in project.json("find")] == [survivor]
    assert project.files() == before
    project.write({"age.py": "x = True\n"})
    assert project.json("step", "tend-state") == {"mutants": 1, "pending": 1, "removed": 2}
