"""Which files and lines a run takes, and which commands judge them. The tests here are `grep`."""

import json
import re
import shutil
from pathlib import Path

import pytest

TWO = "x = true\ny = true\n"
FILES = ["a.lua", "lib/b.lua", "lib/c.go", "lib/b_spec.lua", "scripts/d.lua", "ignored.lua"]
ONLY = "--operator=boolean"
GREP = "--test-command=grep -qx 'x = true' a.lua && ! grep -q ')(' a.lua"


def places(project, *flags, cwd="."):
    found = project.json("show", "mutations", ONLY, "--test-command=true", *flags, cwd=cwd)
    return sorted({each["file"] for each in found})


@pytest.fixture
def tree(project):
    project.write(dict.fromkeys(FILES, TWO) | {"lib/c.go": "package c\nvar x = true\n"})
    project.write({".gitignore": "ignored.*\n", "sabot.toml": ""}).tool("git", "init", "-q")
    return project


def lines_of_run(project, *words, **options):
    breaks = "--test-command=! grep -rq ')( sabot' ."
    project.sabot("run", ONLY, breaks, "--report=none", *words, **options)
    return [f"{each['file']}:{each['line']}" for each in project.manifest["mutants"]]


@pytest.mark.parametrize(
    ("paths", "lines"),
    [
        (["a.lua:2"], ["a.lua:2"]),
        (["a.lua:1", "./a.lua:2-9", "lib/b.lua:1-1"], ["a.lua:1", "a.lua:2", "lib/b.lua:1"]),
        (["lib"], ["lib/b.lua:1", "lib/b.lua:2", "lib/c.go:2"]),
        (["scripts:1"], ["scripts/d.lua:1"]),
        (["lib/b*:2", "ignored.lua:1"], ["ignored.lua:1", "lib/b.lua:2"]),
        (["lib/b_spec.lua:1", "--config.exclude=lib"], ["lib/b_spec.lua:1"]),
    ],
)
def test_paths_and_lines(tree, paths, lines):
    assert lines_of_run(tree, *paths) == lines


def test_lines_of_several_digits(project):
    assert lines_of_run(project.write({"a.lua": TWO * 10}), "a.lua:10-11") == [
        "a.lua:10",
        "a.lua:11",
    ]


def test_a_path_starts_at_the_current_folder(tree):
    assert lines_of_run(tree, "*.go", "../a.lua:1", cwd="lib") == ["a.lua:1", "lib/c.go:2"]
    assert lines_of_run(tree.write({"odd.lua:1/e.lua": TWO}), "odd.lua:1")[1] == "odd.lua:1/e.lua:2"
    assert f"Project: {tree.root}\n" in tree.sabot("run", "../a.lua", GREP, cwd="lib").stderr
    assert "Project:" not in tree.sabot("run", "a.lua", GREP).stderr


@pytest.mark.parametrize(
    ("flags", "files"),
    [
        ([], ["a.lua", "lib/b.lua", "lib/c.go"]),
        (["--language=go"], ["lib/c.go"]),
        (['--config.exclude=["a.lua", "**/*.go"]'], ["lib/b.lua"]),
        (['--config.include=["./lib/**", "scripts"]'], ["lib/b.lua", "lib/c.go", "scripts/d.lua"]),
        (["--config.lang.lua.exclude=lib"], ["a.lua", "lib/c.go"]),
        (
            ["--config.lang.lua.include={scripts,lib}/**"],
            ["lib/b.lua", "lib/c.go", "scripts/d.lua"],
        ),
        (["--config.not_copied=lib"], ["a.lua"]),
        (["--config.copied=lib/*.go"], ["lib/c.go"]),
    ],
)
def test_settings_choose_files(tree, flags, files):
    assert places(tree, *flags) == files


def test_a_language_may_claim_files_of_any_name(project):
    project.write(dict.fromkeys(["in/a.lua", "in/b.rockspec", "in/notes", "in/c.rb"], TWO))
    assert places(project, "--config.lang.lua.include=in/*") == ["in/a.lua", "in/c.rb"]
    claims = "--config.lang.lua.include=in/*.rockspec"
    assert places(project, claims, "--language=lua") == ["in/b.rockspec"]
    assert project.json("show", "files", "text", "--config.lang.text.include=in/n*") == ["in/notes"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["none.lua"], "there is no file or folder 'none.lua'"),
        ([".."], "'..' lies outside the project"),
        (["a.lua:0"], "'a.lua:0' has no lines: write FROM-TO, counting from 1"),
        (["a.lua:2-1"], "'a.lua:2-1' has no lines"),
        (["{a"], "{a"),
        (["a.lua", "*.rb"], "'*.rb' has no file to mutate. `sabot show files LANGUAGE`"),
        (['--config.include=["a.lua", "b"]'], "--config.include: 'b' in `include` matches no file"),
        (
            ["--config.lang.lua.include=b"],
            "'b' in `include` matches no file to mutate. Globs start",
        ),
        (["--language=rust"], "found no source file to mutate in "),
        (["a.lua:3"], "hold nothing that sabot can mutate\n"),
        (["skipped.lua"], "can mutate, but for what `sabot show mutations` lists as ignored"),
        (["a.lua", "--category=logik"], "--category: 'categories' has no value 'logik'. Did you"),
        (["a.lua", "--config.disabled_filters=loging"], "Did you mean 'logging'?"),
        (["a.lua", "--config.coverage_files=none"], "none"),
        (["a.lua"], "found no test command for a.lua. Give one with --test-command"),
        (["binary.lua"], "binary.lua"),
        (["a.lua", "--config.skip=(none) @skip"], "the grammar of lua allows no query at"),
        (["a.lua", "--since=none"], "knows no commit 'none'"),
        (["a.lua", "--test-command=pytest", "--config.python=none"], "does not run as Python 3"),
    ],
)
def test_what_cannot_be_run_is_explained(tree, words, message):
    tree.write({"skipped.lua": "x = true -- sabot: skip", "binary.lua": b"\0\0"})
    assert message in tree.sabot("run", *words, status=2).stderr


def test_files_that_are_passed_over(project):
    project.write({"made.lua": f"-- @generated\n{TWO}", "binary.lua": b"\0", "a.lua": TWO})
    project.write({"deep.lua": f"x = {'{' * 6000}{'}' * 6000}".replace("{" * 50, "{" * 50 + "\n")})
    (project.root / "link.lua").symlink_to("a.lua")
    Path(project.root, b"\xff.lua".decode(errors="surrogateescape")).write_text(TWO)
    log = project.sabot("show", "mutations").stderr
    assert "deep.lua is nested deeper than the limit of 5000 levels. It is not mutated" in log
    assert "binary.lua" in log
    assert places(project) == ["a.lua"]
    assert lines_of_run(project, "made.lua") == ["made.lua:2", "made.lua:3"]


def test_what_is_amiss_in_a_file_is_told(project):
    project.write({"a.lua": "x = true\n) true (", "b.c": "int x = 1;\n) 2 ("})
    project.write({"c.lua": "x = 1 -- sabot: skip[numbr, boolean]"})
    log = project.sabot("show", "mutations", "--test-command=true").stderr
    syntax, comment = log.strip().splitlines()
    assert "a.lua:2 does not parse" in syntax
    assert "in c.lua names no operator with 'numbr'. Did you mean 'number'?" in comment


@pytest.mark.parametrize("quota", ["per_file", "per_file_per_category"])
def test_a_quota_for_each_file_gives_no_estimate(project, quota):
    project.write({"a.lua": TWO, "b.lua": TWO * 2})
    assert len(lines_of_run(project, f"--config.{quota}=1")) == 2
    assert "estimate" not in project.manifest["summary"]


def test_a_branchs_lines(tree):
    tree.commit().write({"a.lua": "x = true\ny = false\nz = true\n", "lib/b.lua": "x = true\n"})
    assert lines_of_run(tree, "--since=HEAD") == ["a.lua:2", "a.lua:3"]
    assert lines_of_run(tree, "--since=HEAD", "a.lua:1-2") == ["a.lua:2"]
    assert lines_of_run(tree.commit(), "--since=HEAD") == []


SUITES = """
    test_command = "grep -q 'x = true' a.lua"
    [suite.first]
    folder = "lib"
    test_command = "grep -q 'y = true' b.lua"
    [suite.second]
    include = ["lib/**", "other/*.lua"]
    test_command = "grep -q = other/e.lua"
"""


def test_each_suite_judges_its_own_files(project):
    project.write(dict.fromkeys(["a.lua", "lib/b.lua", "other/e.lua"], TWO))
    log = project.write({"sabot.toml": SUITES}).sabot("run", ONLY).stderr
    statuses = [each["status"][0] for each in project.manifest["mutants"]]
    assert "".join(statuses) == "ksskss"
    assert (
        "Sources: 1 file (lib/b.lua), 2 mutants\nTests: grep -q 'y = true' b.lua, in lib\n" in log
    )
    assert project.json("show", "config")["test_command"] == "grep -q 'x = true' a.lua"
    assert project.json("verify")["checked"] == 6
    estimate = project.json("run", ONLY, "--max-mutants=4")["summary"]["estimate"]
    assert estimate["population"] == 6
    assert estimate["low"] < estimate["score"] < estimate["high"]


def test_a_suite_in_the_projects_own_folder_takes_all_files(project):
    project.write({"a.lua": TWO, "sabot.toml": "[suite.all]\nfolder = '.'\ntest_command = 'false'"})
    assert "`false` fails" in project.sabot("run", status=3).stderr


def test_the_places_of_the_sources_are_named(project):
    paths = ["a.lua", "b/1.lua", "b/2.lua", "src/c/1.lua", "src/d.lua", "z/1.lua", "zz/1.lua"]
    project.write(dict.fromkeys(paths, "x = true\n"))
    log = project.sabot("run", ONLY, GREP, "--build-command=true").stderr
    assert "Sources: 7 files (a.lua, b/, src/c/, src/d.lua, ...), 7 mutants\nBuild: true\n" in log
    assert "Baseline: the tests passed in" in log


def test_each_project_within_has_its_commands(project):
    project.write({"one/.busted": "", "one/a.lua": TWO, "loose/b.rb": TWO, "loose/c.rb": TWO})
    result = project.sabot("show", "config", "--format=json")
    settings = json.loads(result.stdout)
    assert (settings["folder"], settings["test_command"]) == ("one", "busted --no-keep-going")
    assert "Left out: 2 files for which no tests were found, such as loose/b.rb" in result.stderr
    assert project.json("show", "files", "rb", "--language=rb") == ["loose/b.rb", "loose/c.rb"]


def test_a_given_test_command_keeps_the_builds_that_are_found(project):
    modules = {f"{name}/go.mod": "module m" for name in "ab"}
    project.write(modules | dict.fromkeys(["a/a.go", "a/b.go", "b/a.go"], "package a"))
    build = project.json("show", "config", "--test-command=true")["build_command"]
    assert build.count("go build") == 2
    assert build.startswith("(cd 'a' && ")
    assert " && (cd 'b' && " in build
    flags = ("--test-command=true", "--build-command=make")
    assert project.json("show", "config", *flags)["build_command"] == "make"


def test_a_given_build_and_reports_are_kept(project):
    project.write({"src/main/java/A.java": "", "pom.xml": ""})
    settings = project.json("show", "config", "--build-command=make", "--config.junit_reports=r")
    assert (settings["build_command"], settings["junit_reports"]) == ("make", ["r"])


def test_python_is_judged_only_where_it_has_tests(project):
    project.write({"one/.busted": "", "one/a.lua": TWO, "p/pyproject.toml": "", "p/b.py": ""})
    project.write({"q/pyproject.toml": "", "q/c.py": "", "q/d.py": "", "q/test_c.py": ""})
    result = project.sabot("show", "operators")
    assert "Left out: 1 file for which no tests were found, such as p/b.py" in result.stderr
    result = project.sabot("show", "operators", "--test-command=pytest")
    assert "such as one/a.lua" in result.stderr


def test_the_interpreter_is_named(project):
    project.write({"a.py": "x = True\n"})
    log = project.sabot("run", ONLY, "--test-command=python -c 'import a; assert a.x'").stderr
    assert re.search(r"assert a.x', with Python 3.\S+ from the active environment \(/\S+\)\n", log)
    assert [each["status"] for each in project.manifest["mutants"]] == ["killed"]
    flags = ("--config.setup_command=true", "--config.python=none")
    assert "does not run as Python 3" in project.sabot("run", GREP, *flags, status=2).stderr


@pytest.mark.parametrize(
    ("files", "runner"),
    [
        ({"a.ts": "", "package.json": '{"scripts": {"test": "jest"}}'}, "jest"),
        ({"a.js": "", "package.json": '{"scripts": {"test": "mocha"}}'}, "mocha"),
        ({"src/main/java/A.java": "", "pom.xml": ""}, "junit"),
        ({"src/main/kotlin/A.kt": "", "pom.xml": ""}, "junit"),
        ({"a.go": "", "go.mod": ""}, "go"),
        ({"a.lua": "", ".busted": ""}, "command"),
    ],
)
def test_each_language_gets_its_runner(project, files, runner):
    settings = project.write(files).json("show", "config")
    assert settings["runner"] == runner
    assert bool(settings["junit_reports"]) == (runner == "junit")


def test_a_run_saves_each_verdict_for_the_other_commands(project):
    project.write({"a.lua": TWO, ".bough/state/old": ""})
    assert "The verdicts in .bough/state" in project.sabot("run", ONLY, GREP).stderr
    assert ".bough" not in project.sabot("run", ONLY, GREP, "--seed=5").stderr
    manifest = project.manifest
    assert (manifest["seed"], manifest["settings"]["operators"]) == (5, ["boolean"])
    assert 0 < manifest["seconds"] < 60
    shown = project.json("show", "mutations", ONLY)
    assert [each["status"] for each in shown] == ["killed", "survived"]
    assert "no mutant has the id 'xyz'" in project.sabot("show", "mutation", "xyz", status=2).stderr
    assert "an id cannot be empty" in project.sabot("show", "mutation", "", status=2).stderr
    second = shown[1]["id"]
    assert project.json("show", "mutation", second)["status"] == "survived"
    moved = project.write({"a.lua": f"\n{TWO}"}).json("show", "mutation", second[:8])
    assert (moved["line"], moved["status"]) == (3, "pending")
    log = project.write({"a.lua": "x = 1"}).sabot("show", "mutation", second[:8], status=2).stderr
    assert f"a.lua has changed, and no longer has the code of mutant {second[:8]}" in log


@pytest.mark.parametrize(
    "flag", ["--full-matrix", "--config.disabled_filters=logging", "--config.timeout_factor=9"]
)
def test_a_run_with_other_settings_is_no_repeat(project, flag):
    project.write({"a.lua": TWO}).sabot("run", ONLY, GREP)
    assert "Nothing has changed" in project.sabot("run", ONLY, GREP).stderr
    assert "Nothing has changed" not in project.sabot("run", ONLY, GREP, flag).stderr


def test_a_set_up_runs_in_each_workspace_and_in_each_run(project):
    project.write({"a.lua": TWO})
    flags = ("--config.setup_command=touch ready", f"{GREP} && test -e ready", "--workers=2")
    for _ in range(2):
        assert "Baseline" in project.sabot("run", ONLY, *flags).stderr
    assert [each["reused"] for each in project.manifest["mutants"]] == [True, True]
    log = project.sabot("run", GREP, "--config.setup_command=exit 5", status=3).stderr
    assert "the setup_command `exit 5` fails without any mutant" in log


def test_only_a_whole_run_forgets_the_verdicts_that_it_lacks(project):
    def kept():
        return "".join(path.read_text() for path in project.root.glob(".sabot/state/**/*.lua*"))

    project.write({"a.lua": "x = true\ny = 1\n"}).sabot("run", GREP)
    whole = kept()
    for flag in (ONLY, "a.lua:1", "--max-mutants=1", "--shard=1/2", "--category=value"):
        project.sabot("run", GREP, flag)
        assert kept() == whole
    project.write({"sabot.toml": "operators = ['boolean']"}).sabot("run", GREP)
    assert 0 < len(kept()) < len(whole)


def test_shards_of_one_run_have_one_plan(project):
    def plan(*flags):
        project.sabot("run", GREP, *flags)
        return project.manifest["shard"]["plan"]

    project.write({"a.lua": f"{TWO}z = 1\n"}).commit()
    first = plan("--shard=1/2", ONLY)
    assert plan("--shard=2/2", ONLY) == first
    assert "estimate" not in project.manifest["summary"]
    assert plan("--shard=9/9", ONLY) == first
    assert plan("--shard=1/2") != first
    assert plan("--shard=1/2", ONLY, "--config.timeout_factor=9") != first
    project.write({"a.lua": f"{TWO}z = 1\n-- more"})
    assert plan("--shard=1/2", ONLY) != first


def test_a_replay_takes_only_the_mutants_of_its_manifest(project):
    project.write({"a.lua": TWO, "sabot.toml": "operators = ['boolean']"}).sabot("run", GREP)
    earlier = shutil.copy(project.root / ".sabot/runs/latest.json", project.outside)
    project.write({"a.lua": f"{TWO}z = false\n"}).sabot("replay", earlier, GREP)
    assert [each["line"] for each in project.manifest["mutants"]] == [1, 2]
    assert "estimate" not in project.manifest["summary"]
    assert "2 gone" in project.write({"a.lua": "z = false"}).sabot("replay", earlier, GREP).stdout


def test_workspaces_within_the_project_are_no_part_of_it(project):
    project.write({"a.lua": TWO, "spaces/sabot-123456/b.lua": TWO, "spaces/c.lua": TWO})
    assert places(project, "--config.workspace_dir=spaces") == ["a.lua", "spaces/c.lua"]


def test_a_project_whose_path_is_not_utf_8(project):
    folder = b"\xff".decode(errors="surrogateescape")
    project.write({f"{folder}/a.lua": TWO, f"{folder}/.busted": ""})
    assert "the project's path is not UTF-8" in project.sabot("run", cwd=folder, status=2).stderr


def test_steps(project):
    def step(*words, status=0):
        return project.sabot("step", *words, status=status)

    project.write({
        "lib/a.lua": TWO,
        "sabot.toml": f"""
            workers = 2
            folder = "lib"
            operators = ["boolean"]
            workspace_dir = "{project.outside}"
            env.WORD = "word"
            setup_command = "echo $SABOT_WORKER $WORD >> ready"
            reset_command = "echo broken; exit 4"
            test_command = "grep -qx 'x = true' a.lua && test $(wc -l < ready) = 1"
        """,
    })  # fmt: skip
    victim, survivor = (each["id"] for each in project.json("show", "mutations"))
    spaces = project.json("step", "tend-workspaces")
    root = Path(spaces[1]["path"], "lib")
    assert (len(spaces), root.parents[3]) == (2, project.outside)
    for name in ("3", "../2", "./2"):
        assert f"there is no workspace '{name}'" in step("init-workspace", name, status=2).stderr
    step("init-workspace", "2")
    assert (root / "ready").read_text() == "2 word\n"
    log = step("reset-workspace", "2", status=3).stderr
    assert "broken\nsabot: the reset_command `echo broken; exit 4` fails (exit status 4)" in log

    assert project.json("step", "test-mutation", "2", survivor)["status"] == "survived"
    assert (root / "a.lua").read_text() == TWO
    for _ in range(2):
        step("apply-mutation", "2", victim)
    assert project.json("step", "test-mutation", "2", victim)["status"] == "killed"
    assert (root / "a.lua").read_text() == "x = false\ny = true\n"
    for action in ("apply-mutation", "test-mutation"):
        assert "lib/a.lua differs in the workspace" in step(action, "2", survivor, status=2).stderr
    step("unapply-mutation", "2", victim)
    assert (root / "a.lua").read_text() == TWO
    assert "fails without any mutant" in step("test-mutation", "1", victim, status=3).stderr

    step("tend-workspaces")
    assert not (root / "ready").exists()
    shutil.rmtree(root.parent)
    assert "there is no workspace '2'" in step("init-workspace", "2", status=2).stderr


def test_a_step_takes_a_mutant_with_edits_in_two_files(project):
    project.write({"a.py": "import b\nLIMIT = 5\n", "b.py": "LIMIT = 5\n"})
    project.env["XDG_STATE_HOME"] = str(project.outside)
    (mutant,) = [each for each in project.json("show", "mutations") if len(each["edits"]) > 1]
    root = Path(project.json("step", "tend-workspaces")[0]["path"])
    assert root.is_relative_to(project.outside / "sabot")
    project.sabot("step", "apply-mutation", "1", mutant["id"])
    assert all((root / name).read_text().endswith("LIMIT = 6\n") for name in ("a.py", "b.py"))
    (root / "b.py").unlink()
    log = project.sabot("step", "unapply-mutation", "1", mutant["id"], status=2).stderr
    assert "b.py differs in the workspace" in log
    log = project.sabot("step", "apply-mutation", "0", mutant["id"], status=2).stderr
    assert "there is no workspace '0'" in log
