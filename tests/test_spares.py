"""Spare workers, beside two whose tests sleep."""

import os

import pytest

from conftest import slow

LINES = 20
SLEEP = "sleep 0.5"
SPIN = "timeout 0.5 sh -c 'while :; do :; done'"


@pytest.fixture(autouse=True)
def two_cores():
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:2])
    yield
    os.sched_setaffinity(0, cores)


def run(project, *options, waiting=SLEEP, needs="true"):
    """Only the last mutant is noticed. Returns who ran the tests, and who did so with a mutant."""
    script = f"""
        echo $SABOT_WORKER >> $FIXTURE_OUTSIDE/all
        {needs} || exit 1
        if grep -q false own.js; then
            echo $SABOT_WORKER >> $FIXTURE_OUTSIDE/mutated
            {waiting}
        fi
        grep -q '^function f{LINES}.*true' own.js
    """
    source = "".join(f"function f{line + 1}() {{ return true; }}\n" for line in range(LINES))
    project.write({"own.js": source, "test.sh": script})
    usual = ("--test-command=sh test.sh", "--operator=boolean", "--config.memory_min_mib=64")
    project.sabot("run", *usual, f"--config.writable={project.outside}", *options)
    statuses = [each["status"] for each in project.manifest["mutants"]]
    assert statuses == ["survived"] * (LINES - 1) + ["killed"]
    logs = (project.outside / name for name in ("all", "mutated"))
    return [set(map(int, log.read_text().split())) for log in logs]


def test_there_is_one_for_each_sleeper(project):
    assert run(project) == [{1, 2, 3, 4}, {1, 2, 3, 4}]


def test_one_that_the_tests_fail_for_judges_nothing(project):
    assert run(project, needs="[ $SABOT_WORKER != 3 ]") == [{1, 2, 3, 4}, {1, 2, 4}]


@pytest.mark.parametrize("option", ["--workers=2", slow("--config.memory_min_mib=100000000")])
def test_none_goes_beyond_the_settings_or_the_memory(project, option):
    assert run(project, option) == [{1, 2}, {1, 2}]


@pytest.mark.toolchains
def test_none_starts_beside_busy_tests(project):
    assert run(project, waiting=SPIN) == [{1, 2}, {1, 2}]
