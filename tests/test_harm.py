"""Mutants that do harm, and runs that are cut short."""

import fcntl
import os
import signal
from pathlib import Path

import pytest

from conftest import expected, slow, wait_until

SLOW = {
    "slow.py": "def first():\n    return 1\n\n\ndef second():\n    return 2\n",
    "test_slow.py": """
        import os, pathlib, time, slow

        def test_first():
            assert slow.first() == 1

        def test_second():
            if slow.second() != 2:
                pathlib.Path(os.environ["FIXTURE_OUTSIDE"], f"daemon-{os.getpid()}").touch()
                for _ in range(80):
                    time.sleep(0.1)
    """,
}


def daemons(project):
    return [int(path.name.partition("-")[2]) for path in project.outside.glob("daemon-*")]


def is_alive(pid):
    return Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("runner", ["pytest", slow("command")])
def test_harmful_mutants(project, runner):
    before = project.copy("harm").files()
    project.sabot(
        *("run", "--runner", runner, "--config.memory_min_mib=200"),
        f"--config.writable={project.outside}",
    )
    assert project.verdicts() == expected("harm")
    names = ("eats_memory", "floods_output", "fills_disk", "hangs")
    reasons = [project.mutants_in(name)[0]["reason"] for name in names]
    assert reasons == ["memory", "output", "output", "time"]
    assert daemons(project)
    assert not any(map(is_alive, daemons(project)))
    assert project.files() == before
    assert not list(project.temporary.iterdir())


def start_slow_run(project):
    run = project.write(SLOW).start("run", "--workers=1", f"--config.writable={project.outside}")
    wait_until(lambda: daemons(project))
    return run


def test_ctrl_c_stores_no_verdict_for_the_running_test(project):
    with start_slow_run(project) as run:
        run.send_signal(signal.SIGINT)
        stdout, _ = run.communicate()
    assert run.returncode == 130
    assert "3 killed, 3 pending" in stdout
    assert {each["status"] for each in project.mutants_in("second")} == {"pending"}
    assert not any(map(is_alive, daemons(project)))
    assert not list(project.temporary.iterdir())


def test_nothing_outlives_a_killed_sabot_but_its_verdicts(project):
    with start_slow_run(project) as run:
        run.kill()
    wait_until(lambda: not list(project.temporary.iterdir()))
    assert not any(map(is_alive, daemons(project)))
    statuses = [each["status"] for each in project.json("show", "mutations")]
    assert statuses == ["killed"] * 3 + ["pending"] * 3


def test_a_baseline_that_fails_only_when_contained(project):
    project.copy("plain").write({
        "test_writes.py": """
            import os, pathlib
            def test_writes():
                pathlib.Path(os.environ["FIXTURE_OUTSIDE"], "note").write_text("x")
        """,
    })  # fmt: skip
    # With the project under it, the system's temporary folder is closed too.
    explanation = project.sabot("run", status=3).stderr.splitlines()[-2:]
    assert f"Permission denied: '{project.outside}/note'" in explanation[0]
    assert "`writable`" in explanation[1]
    assert not (project.outside / "note").exists()
    project.sabot("run", f"--config.writable={project.outside}")
    assert (project.outside / "note").exists()


def test_temporary_files_do_not_pile_up(project):
    project.copy("plain").write({
        "test_litter.py": """
            import os, tempfile, age
            def test_litter():
                age.is_adult(1)
                assert not [name for name in os.listdir(tempfile.gettempdir()) if "litter" in name]
                tempfile.mkstemp(prefix="litter")
        """,
    }).sabot("run")  # fmt: skip
    assert project.verdicts() == expected("plain")
    assert not project.left_out()


def test_the_tests_inherit_no_descriptor_of_sabots(project):
    with (project.outside / "original").open() as stray:
        number = fcntl.fcntl(stray, fcntl.F_DUPFD, 90)
    command = f"test ! -e /dev/fd/{number} && python -m pytest"
    words = ("run", "--max-mutants=1", "--test-command", command)
    with project.copy("plain").start(*words, pass_fds=[number]) as run:
        os.close(number)
        run.communicate()
    assert run.returncode == 0


def test_a_plugin_that_asks_git_is_no_obstacle(project):
    conftest = "import subprocess; subprocess.run(['git', 'status'], check=True)"
    project.copy("plain").write({"conftest.py": conftest}).tool(
        "sh", "-c", "git init -q; git add ."
    )
    assert "Warning" not in project.sabot("run").stderr


def test_tests_read_git_history_and_cannot_change_it(project):
    project.copy("plain").write({
        "test_git.py": """
            import subprocess
            def test_git():
                log = subprocess.check_output(["git", "log", "--format=%s"], text=True)
                assert log == "first\\n"
                subprocess.check_call(["git", "commit", "--allow-empty", "-m", "second"])
        """,
    })  # fmt: skip
    for role in ("AUTHOR", "COMMITTER"):
        project.env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@localhost"}
    project.tool("sh", "-c", "git init -q && git add . && git commit -qm first")
    before = project.files()
    project.sabot("run")
    assert project.verdicts() == expected("plain")
    assert project.files() == before
    project.tool("sh", "-c", 'test -z "$(git status --porcelain :!.sabot/state)"')
