"""Each fixture's verdicts equal those that tests/oracle.py found the slow way."""

import os
import subprocess
import sys

import pytest

from conftest import TOOLS, expected, slow


def statuses(mutants):
    return {each["status"] for each in mutants}


@pytest.mark.parametrize("fixture", ["selection", "warm", "shapes", "loading"])
def test_fast_runner(project, fixture):
    del project.env["PYTEST_ADDOPTS"]
    before = project.copy(fixture).files()
    log = project.sabot("run").stderr
    assert project.verdicts() == expected(fixture)
    assert {each["runner"] for each in project.manifest["mutants"]} == {"pytest"}
    assert "Warning" not in log
    assert project.files() == before


@pytest.mark.parametrize("fixture", ["warm", "loading", slow("selection"), slow("shapes")])
def test_oldest_pytest(project, fixture):
    project.copy(fixture).activate("oldest").sabot("run")
    assert project.verdicts() == expected(fixture)


@pytest.mark.parametrize("fixture", ["shapes", "options"])
@pytest.mark.toolchains
def test_reference_runner(project, fixture):
    project.copy(fixture).activate("plugins" if fixture == "options" else "newest")
    project.sabot("run", "--runner", "command")
    assert project.verdicts() == expected(fixture)
    assert {each["runner"] for each in project.manifest["mutants"]} == {"command"}


def test_statuses_and_reasons(project):
    project.copy("selection").sabot("run")
    assert statuses(project.mutants_in("counter.reset")) == {"uncovered"}
    assert statuses(project.mutants_in("key")) == {"survived"}
    assert "invalid" in statuses(project.mutants_in("handled"))
    assert "load" in {each["reason"] for each in project.mutants_in("tagged")}
    killers = {name for each in project.mutants_in("documented") for name in each["killed_by"]}
    assert killers == {"loaded.py::loaded.documented"}


def test_a_wide_fixture_counts_for_all_its_users(project):
    project.copy("selection").sabot("run", "stateful.py")
    manifest = project.manifest
    reach = manifest["reaches"][project.mutants_in("build")[0]["reach"]]
    assert [manifest["tests"][index]["name"] for index in reach] == [
        f"test_stateful.py::test_{nth}_user_of_a_fixture" for nth in ("first", "second", "third")
    ]


def test_endless_loops_end_by_steps(project):
    project.copy("warm").sabot("run")
    timeouts = [each for each in project.mutants_in("total") if each["status"] == "timeout"]
    assert {each["reason"] for each in timeouts} == {"steps"}


def test_a_slower_mutant_is_not_cut_off(project):
    project.write({
        "pace.py": "def pause():\n    return 0\n",
        "test_pace.py": """
            import time, pace
            def test_pace():
                time.sleep(2 * abs(pace.pause() or 0))
        """,
    }).sabot("run")  # fmt: skip
    assert statuses(project.manifest["mutants"]) == {"survived"}


def test_tests_that_fail_on_a_harmless_edit_are_named(project):
    output = project.copy("shapes").sabot("run").stdout
    names = ["test_shapes.py::test_line_number", "test_shapes.py::test_checksum"]
    assert project.left_out() == dict.fromkeys(names, "fails on a harmless edit")
    assert all(name in output for name in names)


def test_threads_at_load(project):
    assert "starts a thread" in project.copy("threads").sabot("run").stderr
    assert project.verdicts() == expected("threads")


def test_plugins_and_their_options(project):
    before = project.copy("options").activate("plugins").files()
    assert "Warning" not in project.sabot("run").stderr
    assert project.verdicts() == expected("options")
    assert project.files() == before


@pytest.mark.parametrize("runner", ["pytest", slow("command")])
def test_shared_resources_and_flaky_tests(project, runner):
    project.copy("sharing")
    result = project.sabot(
        "run", "--workers=3", "--runner", runner, f"--config.writable={project.outside}"
    )
    assert project.verdicts() == expected("sharing")
    assert project.left_out() == {
        "test_shared.py::test_fails_every_second_time": "flaky",
        "test_shared.py::test_fails_only_after_the_baseline": "flaky",
    }
    assert "test_fails_every_second_time" in result.stdout


def test_a_test_that_probes_would_fail(project):
    assert "test_bytecode" in project.copy("sensitive").sabot("run").stderr
    assert project.verdicts() == expected("sensitive")
    assert {each["runner"] for each in project.mutants_in("plain")} == {"pytest"}


def test_a_test_that_any_agent_would_fail(project):
    assert "test_no_agent" in project.copy("wary").sabot("run").stderr
    assert project.verdicts() == expected("wary")
    assert {each["runner"] for each in project.mutants_in("plain")} == {"pytest"}


@pytest.mark.parametrize("runner", ["pytest", slow("command")])
@pytest.mark.parametrize("how", [["--editable"], slow([])], ids=["editable", "copy"])
def test_an_installed_project(project, how, runner):
    project.copy("unseen").activate(None)
    uv = TOOLS / "dev/bin/uv"
    project.tool(uv, "venv", "--quiet", "--python", sys.executable)
    project.tool(uv, "pip", "install", "--quiet", "pytest==9.2.0", *how, ".")
    assert "the project's environment" in project.sabot("run", "--runner", runner).stderr
    assert project.verdicts() == expected("unseen")
    if runner == "pytest":
        assert statuses(project.mutants_in("in_no_child")) == {"uncovered"}


def test_a_link_that_leads_back_to_the_project(project):
    project.copy("plain")
    (project.root / "lib").mkdir()
    (project.root / "age.py").rename(project.root / "lib/age.py")
    (project.root / "age.py").symlink_to(project.root / "lib/age.py")
    project.sabot("run")
    assert project.verdicts() == {f"lib/{k}": v for k, v in expected("plain").items()}


@pytest.mark.parametrize("runner", ["pytest", "command"])
def test_no_score_if_the_tests_load_the_real_tree(project, runner):
    conftest = f"import sys; sys.path.insert(0, {str(project.root)!r}); import age"
    project.copy("plain").write({"conftest.py": conftest})
    result = project.sabot("run", "--runner", runner, status=4)
    assert "absolute path" in result.stderr
    assert not result.stdout


@pytest.mark.toolchains
def test_a_function_of_thousands_of_lines(project):
    body = "".join(f"    if n == {n}: return n\n" for n in range(3000))
    project.write({
        "long.py": f"def long(n):\n{body}",
        "test_long.py": "import long\ndef test_long():\n    assert long.long(2999) == 2999\n",
    }).sabot("run", "long.py:3001")  # fmt: skip
    undetected = [name for name, side in project.verdicts().items() if side != "detected"]
    assert undetected == ['long.py:3001:8 condition "True"']


def test_a_busy_machine_changes_no_verdict(project):
    spin = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count())]
    try:
        project.copy("warm").sabot("run", "--workers", "8")
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert project.verdicts() == expected("warm")


def test_a_thread_that_waits_for_a_core_uses_no_time(project):
    check = """
        import os, time, threading, flag
        def spin(clock, seconds):
            end = clock() + seconds
            while clock() < end: pass
        if not flag.on:
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
            is_rival = any(os.fork() == 0 for _ in range(4))
            work = (time.time, 20) if is_rival else (time.thread_time, 0.6)
            threading.Thread(target=spin, args=work).start()
    """
    project.write({"flag.py": "on = True\n", "check.py": check})
    command = "--test-command=python check.py"
    project.sabot("run", "flag.py", command, "--operator=boolean", "--config.timeout_seconds=2")
    assert list(project.verdicts().values()) == ["undetected"]


@pytest.mark.parametrize("environment", ["newest", slow("oldest")])
def test_a_trace_in_a_large_state_is_found(project, environment):
    """No test that runs these functions minds what they store, but a later one does."""
    project.activate(environment).write({
        "store.py": """
            class Box:
                def __init__(self): self.word = None
            def new_cell():
                word = None
                return (lambda: word).__closure__[0]
            DICTS, LISTS = [{0: None} for _ in range(5000)], [[None] * 90 for _ in range(500)]
            BOXES, CELLS = [Box() for _ in range(5000)], [new_cell() for _ in range(5000)]
            SETS, word = [set() for _ in range(500)], None
            def words():
                return {DICTS[2500][0], DICTS[3000].get(1), LISTS[250][-1], BOXES[2500].word,
                        getattr(BOXES[3000], "more", None), CELLS[2500].cell_contents, *SETS[250],
                        word, vars(words).get("word"), DICTS[3500][0]}
        """,
        "own.py": """
            import os, time, store
            def replace(): store.DICTS[2500][0] = "kept"
            def insert(): store.DICTS[3000][1] = "kept"
            def in_list(): store.LISTS[250][-1] = "kept"
            def in_instance(): store.BOXES[2500].word = "kept"
            def new_in_instance(): store.BOXES[3000].more = "kept"
            def in_cell(): store.CELLS[2500].cell_contents = "kept"
            def in_set(): store.SETS[250].add("kept")
            def in_module(): store.word = "kept"
            def in_function(): store.words.word = "kept"
            def then_fork():
                store.DICTS[3500][0] = "kept"
                if not os.fork():
                    time.sleep(0.2)
                    os._exit(0)
            def nowhere(): return "kept"
        """,
        "test_own.py": """
            import pytest, own, store
            @pytest.mark.parametrize("call", [f for f in vars(own).values() if callable(f)])
            def test_calls(call): call()
            def test_words(): assert store.words() <= {None, "kept"}
        """,
    }).sabot("run", "own.py", "--operator=string")  # fmt: skip
    mutants = project.manifest["mutants"]
    assert {each["definition"] for each in mutants if each["status"] != "killed"} == {"nowhere"}
    assert len({each["definition"] for each in mutants}) == 11


@pytest.mark.parametrize("environment", ["newest", slow("oldest")])
def test_a_fresh_load_collects_only_its_tests(project, environment):
    conftest = """
        import os, own
        def pytest_collection_finish(session):
            with open(os.environ["FIXTURE_OUTSIDE"] + "/collected", "a") as log:
                print(own.LIMIT, *(item.name for item in session.items), file=log)
    """
    tests = """
        import pytest, own
        class TestOuter:
            class TestInner:
                @pytest.mark.parametrize("age", [1, 2])
                def test_limit(self, age, tmp_path): assert own.limit() == 3
                def test_beside(self): pass
        class TestOther:
            def test_limit(self): pass
        def test_apart(): pass
    """
    source = "LIMIT = 3\nFIRST = [1][0]\ndef limit():\n    return LIMIT\n"
    project.write({"own.py": source, "conftest.py": conftest, "test_own.py": tests})
    project.activate(environment)
    project.sabot("run", "--operator=number", f"--config.writable={project.outside}")
    reasons = {(e["line"], e["status"], e["reason"]) for e in project.manifest["mutants"]}
    assert reasons == {(1, "killed", None), (2, "killed", "load"), (2, "survived", None)}
    collected = (project.outside / "collected").read_text().splitlines()
    assert {each[2:] for each in collected if each[0] != "3"} == {"test_limit[1] test_limit[2]"}
