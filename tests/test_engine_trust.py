"""Tests that cannot be taken at their word, in the baseline and later. The suite is played."""

import time
from pathlib import Path

import pytest

from model import Model, at_turns, check

FORWARD, BACKWARD = "all survey", "all survey reversed edited"
REFERENCE, HARMLESS = "all survey reference", "all survey edited"


def is_control(trial):
    return trial.is_control


def has_mutant(trial):
    return trial.line


def exclusive(project):
    return [test["name"] for test in project.manifest["tests"] if test["exclusive"]]


def test_a_sound_baseline_is_two_passes(project):
    model = Model(project, [check("a", kills={1}), check("b", seconds=0.3)]).run()
    assert model.surveys() == [FORWARD, BACKWARD]
    assert model.log.splitlines()[:3] == [
        "Sources: 1 file (own.js), 1 mutant",
        "Tests: true",
        "Slow: the test command is no plain call of vitest, jest, mocha or `node --test`, so it "
        "runs for each mutant",
    ]
    assert "Baseline: 2 tests passed in 0.4 s; model runner, 1 worker\n" in model.log
    assert "Warning" not in model.log
    assert "such as" not in model.log


@pytest.mark.parametrize(
    ("source", "edited"),
    [
        ("x = true;\n", "//sabot  \nx = true;\n"),
        ("#!/bin/node\n\n\nx = true;\n", "#!/bin/node\n\n//sabot  \n\nx = true;\n"),
    ],
)
def test_the_harmless_edit_spares_the_first_lines(project, source, edited):
    model = Model(project, [check("a", runs={1})], source=source).run()
    assert [each.text for each in model.trials if each.survey] == [source, edited]


@pytest.mark.parametrize(
    ("name", "text", "edited"),
    [
        ("a.c", "#if 1\nint x = true;\n#endif", "/*sabot*/  \n#if 1\nint x = true;\n#endif"),
        ("a.php", "a\n<?php\n$x = true;", "a\n<?php\n//sabot  \n$x = true;"),
        ("a.php", "<?= true ?>", "<?= true ?>"),
    ],
)
def test_the_harmless_edit_in_other_languages(project, name, text, edited):
    seen = []
    model = Model(project.write({name: text}), [check("a", runs={1})])
    model.interferes = lambda trial: seen.append(Path(trial.root, name).read_text())
    model.run(name, "--build-command=")
    assert seen[:2] == [text, edited]


def test_a_failing_baseline_names_five_tests(project):
    tests = [check("good"), *(check(f"t{n}", fails=lambda _: True) for n in range(7))]
    model = Model(project, tests).run(status=3)
    named = "".join(f"\n  failed: t{n}" for n in range(5))
    headline = "`true` fails without any mutant. Make it pass first"
    assert model.log.endswith(f"{headline}{named}\n  and 2 more\n")
    assert model.surveys() == [FORWARD, BACKWARD, *[REFERENCE] * 5]
    tests[6:] = []
    assert model.run(status=3).log.endswith(f"{named}\n")


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("true pytest", 5, "`true pytest` finds no tests"),
        ("true", 5, "`true` fails without"),
        ("true pytest", 127, "`true pytest` cannot be run"),
    ],
)
def test_a_command_that_runs_no_test(project, command, status, message):
    model = Model(project, [], interferes=lambda _: {"result": "failed", "exit_status": status})
    assert message in model.run(f"--test-command={command}", status=3).log


@pytest.mark.parametrize("pattern", ["x.", ".x.", "xx.", "x.x.", "x..x."])
def test_a_test_that_fails_at_times_in_the_baseline_is_left_out(project, pattern):
    tests = [check("flaky", {2}, {1}, at_turns(pattern)), check("b", runs={1}, kills={2})]
    model = Model(project, tests, lines=2).run()
    assert model.verdicts() == ["survived", "killed by b"]
    assert project.left_out() == {"flaky": "flaky"}


def test_a_test_that_fails_only_in_the_repeat_of_the_backward_pass_is_flaky(project):
    needy = check("needy", {1}, fails=lambda trial: not trial.before)
    Model(project, [check("a"), check("flaky", {1}, fails=at_turns("..x.")), needy]).run()
    assert project.left_out() == {"flaky": "flaky"}


def test_a_command_that_fails_only_in_forward_passes_fails_at_times(project):
    test = check("a", kills={1}, fails=at_turns("x..xxxxx.", lambda trial: trial.survey))
    assert "the tests fail at times" in Model(project, [test], traits="slow").run().log


def test_a_test_that_fails_on_a_comment_is_left_out(project):
    brittle = check("brittle", kills={1}, fails=lambda trial: "sabot" in trial.text)
    model = Model(project, [brittle, check("b", runs={2})], lines=2, leaves={2}).run()
    assert model.surveys() == [FORWARD, BACKWARD, BACKWARD, HARMLESS]
    assert model.verdicts() == ["uncovered", "survived"]
    assert model.of(2)[-1] == "all -brittle itemized"
    assert project.left_out() == {"brittle": "fails on a harmless edit"}


def test_a_command_that_fails_on_a_comment_is_refused(project):
    brittle = check("lint", fails=lambda trial: "sabot" in trial.text)
    log = Model(project, [brittle], traits="slow").run(status=3).log
    assert "the tests fail when a comment is added to the sources" in log


def test_a_test_that_needs_another_runs_only_in_the_whole_suite(project):
    needy = check("needy", {2}, {1}, lambda trial: not trial.before)
    model = Model(project, [check("a", runs={1}), needy], lines=2).run()
    assert model.verdicts() == ["killed by needy", "survived"]
    assert model.of(1) == ["a stays", "all itemized", "all"]
    assert model.of(2) == ["all itemized"]
    assert model.trials[-1].has_order
    assert not project.left_out()


def test_a_need_of_company_that_only_a_control_shows(project):
    needy = check("needy", runs={1, 2}, fails=lambda trial: trial.names)
    model = Model(project, [check("a"), needy], lines=2).run()
    assert model.verdicts() == ["survived"] * 2
    assert model.of(1) == ["needy state stays", "all itemized"]
    assert model.of(2) == ["all itemized"]
    assert model.controls() == ["needy stays"] * 2 + ["needy", "needy", "all"] * 2


def test_a_test_that_minds_coverage_is_run_for_each_mutant(project):
    opaque = check("opaque", kills={1}, fails=lambda trial: trial.survey and not trial.is_reference)
    opaque.runs.clear()
    model = Model(project, [check("a", runs={1}), opaque], lines=2).run()
    assert model.verdicts() == ["killed by opaque (command)", "uncovered"]
    assert model.of(2) == ["opaque state"]
    assert "1 test, such as opaque: passed only without coverage, so run for each" in model.log
    trial = next(each for each in model.trials if each.line == 2)
    assert (trial.planned[0][1], trial.traces) == ([2**63 - 1, 0], False)


def test_a_test_that_minds_the_agent_is_run_by_the_reference(project):
    picky = check("picky", kills={1}, fails=lambda trial: not trial.is_reference)
    model = Model(project, [check("a", {1, 2}, {3}), picky], lines=3, leaves={2}).run()
    assert model.verdicts() == ["killed by picky (command)", "survived (command)", "killed by a"]
    assert model.of(2) == ["a state stays", "all -picky itemized", "all itemized reference"]
    assert "Warning: 1 test, such as picky: passed only without sabot's agent" in model.log
    assert "without coverage" not in model.log


@pytest.mark.parametrize("handicap", [None, "it has a limp"])
def test_a_fast_runner_that_cannot_run_the_tests_is_dropped(project, handicap):
    model = Model(project, [check("a", kills={1})], lines=2)
    model.interferes = lambda trial: not trial.is_reference and {"result": "lost", "records": []}
    model.answers = lambda call: call["op"] == "ready" and {"handicap": handicap}
    assert model.run().verdicts() == ["killed by a (command)", "survived (command)"]
    assert f"Warning: {handicap or 'the tests pass, but not with'}" in model.log
    assert "command runner" in model.log


def test_a_handicap_is_told(project):
    model = Model(project, [check("a", kills={1})])
    model.answers = lambda call: call["op"] == "ready" and {"handicap": "it has a limp"}
    assert "Warning: it has a limp\n" in model.run().log


@pytest.mark.parametrize("line", [1, 4, 7])
def test_a_switch_that_the_tests_mind_is_found(project, line):
    test = check("a", runs=range(1, 8), fails=lambda t: t.has_switch(line) and not t.is_reference)
    model = Model(project, [test], lines=7, traits="uses_switches").run()
    assert f"The tests fail if the code at own.js:{line}:" in model.log
    assert "model runner" in model.log
    last = model.trials[-1]
    assert [each for each in range(1, 8) if not last.has_switch(each)] == [line]
    assert not last.traces
    assert len(model.surveys()) <= 9


def test_switches_are_not_blamed_for_a_failure_without_them(project):
    model = Model(project, [check("a", fails=lambda _: True)], 7, "uses_switches").run(status=3)
    assert model.surveys() == [FORWARD, BACKWARD, FORWARD, *[REFERENCE] * 5]


def test_only_so_many_switches_are_sought(project):
    def minds(trial):
        return not trial.is_reference and any(map(trial.has_switch, range(1, 13)))

    model = Model(
        project, [check("a", range(1, 13), fails=minds)], lines=12, traits="uses_switches"
    ).run()
    assert model.log.count("is instrumented") == 8
    assert model.verdicts() == ["survived (command)"] * 12


def test_tests_that_load_none_of_the_sources(project):
    message = "the tests load none of the files to mutate"
    assert message in Model(project, [check("a")]).run(status=4).log
    assert message in Model(project, [check("a")], traits="uses_switches").run(status=4).log
    assert Model(project, [check("a")]).run("own.js").verdicts() == ["uncovered"]
    deaf = Model(project, [check("a")], traits="slow", interferes=lambda _: {"result": "passed"})
    assert message in deaf.run("--no-cache", status=4).log


def test_tests_that_load_another_copy(project):
    model = Model(project, [check("a", runs={1})])
    model.interferes = lambda _: {"bypassed": "own.js", "bypassed_by": "/far/own.js"}
    assert "the tests load /far/own.js and not sabot's copy of own.js" in model.run(status=4).log


def test_limits_follow_the_baseline(project):
    tests = [
        check("a", runs={1}, seconds=1, steps=50_000, cpu=0.5),
        check("b", runs={2}, seconds=3),
    ]
    model = Model(project, tests, lines=2, leaves={2})
    model.interferes = lambda _: {"memory": 2**30}
    first, second, whole = (each for each in model.run().trials if each.line)
    assert [each.limits for each in (first, second, whole)] == [
        [pytest.approx(seconds), 2**32, 2**28] for seconds in (17, 19, 20)
    ]
    assert first.planned == [["a", [5_000_000, 50], True]]
    assert second.planned == [["b", [1_000_000, 2], True]]
    assert first.load == [1_000_000, 2]


def test_the_budget_for_loading_is_that_of_both_passes(project):
    loading = {"steps": 30_000, "cpu": 0.5, "sites": [], "tidy": True, "plain": True}
    model = Model(project, [check("a", runs={1})])
    model.interferes = lambda trial: trial.survey and {"records": [loading, loading]}
    assert model.run("own.js").verdicts() == ["uncovered"]
    model.placements = {1: {"method": "none"}}
    assert model.run("own.js", "--no-cache").trials[-1].load == [12_000_000, 200]


def taking(project, reference, mutants):
    """The baseline takes 4 s. The other arguments are seconds too."""

    def take(trial):
        if trial.survey:
            return None
        seconds = mutants[trial.line - 1] if trial.line else reference * trial.is_reference
        is_cut = 0 < trial.limits[0] < seconds
        return {"result": "cut", "reason": "time", "key": "a"} if is_cut else {"seconds": seconds}

    test = check("a", runs=range(1, len(mutants) + 1), seconds=4)
    return Model(project, [test], len(mutants), interferes=take)


@pytest.mark.parametrize(
    ("reference", "seconds", "limits", "verdict"),
    [
        (3, 8, [20], "survived"),
        (3, 9, [20], "survived"),
        (3, 15, [20], "survived"),
        (3, 16, [20, 15], "timeout: time by a"),
        (3, 21, [20], "timeout: time by a"),
        (30, 21, [20, 124], "survived"),
        (30, 125, [20, 124], "timeout: time by a"),
        (921, 21, [20], "timeout: time by a"),
    ],
)
def test_a_long_trial_gets_the_limit_of_the_plain_command(
    project, reference, seconds, limits, verdict
):
    model = taking(project, reference, [seconds]).run()
    assert model.verdicts() == [verdict]
    assert [each.limits[0] for each in model.trials if each.line] == pytest.approx(limits)
    assert model.controls().count("all reference") == (seconds > 8)


def test_a_low_factor_has_the_reference_timed_sooner(project):
    settings = ("--config.timeout_factor=1.25", "--config.timeout_min_seconds=4.5")
    assert taking(project, 3, [1]).run(*settings).controls() == ["all reference"]


@pytest.mark.parametrize(
    ("reason", "usage", "index"),
    [("time", "seconds", 0), ("memory", "memory", 1), ("output", "written", 2)],
)
@pytest.mark.parametrize(("factor", "status"), [(4, "survived"), (6, "timeout")])
def test_a_plain_command_that_needs_more_than_the_fast_runner_may_have_it(
    project, reason, usage, index, factor, status
):
    def take(trial):
        amount = (2**31 if index else 11) * trial.is_reference * (factor if trial.line else 1)
        is_cut = 0 < trial.limits[index] < amount
        return {"result": "cut", "reason": reason} if is_cut else amount and {usage: amount}

    model = Model(project, [check("a", {1})], placements={1: {"method": "none"}}, interferes=take)
    model.answers = lambda call: call["op"] == "ready" and {"spared": index / 10}
    assert model.run().verdicts()[0].startswith(status)
    assert len(model.of(1)) == 2


def test_the_reference_is_timed_once(project):
    model = taking(project, 3, [9, 9, 9]).run("--workers=3")
    assert model.controls() == ["all reference"]


def test_a_control_that_fails_in_no_test_calls_for_the_whole_suite(project):
    model = Model(project, [check("a", kills={1})])
    model.interferes = lambda t: t.is_control and not t.is_reference and {"result": "lost"}
    assert model.run().of(1) == ["a state stays", "all itemized"]
    assert (model.verdicts(), model.controls().count("a stays")) == (["killed by a"], 1)


def test_a_kill_that_is_taken_back_is_not_reused(project):
    flaky = check("flaky", kills={1}, fails=at_turns(".xx.", is_control))
    model = Model(project, [flaky, check("b", runs={1})])
    model.answers = lambda _: len(model.called("place")) > 1 and {"error": "out of order"}
    assert model.run(status=4).verdicts() == ["pending"]
    assert Model(project, [check("flaky"), check("b", {1})]).run().verdicts() == ["survived"]


def test_a_runner_that_knows_the_commands_own_time_needs_no_reference(project):
    model = taking(project, 3, [9])
    model.answers = lambda call: call["op"] == "ready" and {"spared": 6}
    assert [each.limits[0] for each in model.run().trials if not each.survey] == [50]


def test_a_quick_plain_command_leaves_such_a_runner_its_limit(project):
    model = taking(project, 1, [51, 9])
    model.placements = {1: {"method": "none"}}
    model.answers = lambda call: call["op"] == "ready" and {"spared": 6}
    assert model.run().verdicts() == ["timeout: time by a (command)", "survived"]
    assert [each.limits[0] for each in model.trials if each.line] == [50, 50]


def test_a_time_limit_under_the_baseline_is_refused(project):
    model = Model(project, [check("a", runs={1}, seconds=4)])
    log = model.run("--config.timeout_seconds=3", status=2).log
    assert "the tests take 4.0 s without any mutant, which is over `timeout_seconds`" in log
    model.run("--config.timeout_seconds=4")


def test_a_control_is_repeated_at_growing_intervals(project):
    model = Model(project, [check("a", kills=range(1, 18))], lines=17).run()
    after = [model.trials[i - 1].line for i, each in enumerate(model.trials) if each.is_control]
    assert after[:3] == [1, 4, 16]
    assert 2 <= len(after[3:]) <= 6


def test_the_baseline_is_the_first_control_of_the_whole_suite(project):
    model = Model(project, [check("a", kills=range(1, 6))], lines=5, traits="slow").run()
    assert [each.line for each in model.trials[3:]][:8] == [1, 2, 3, 4, 0, 5, 0, 0]
    assert model.verdicts() == ["killed (command)"] * 5


@pytest.mark.parametrize("pattern", [".xx.", "..xx.", "...xx."])
def test_the_kills_of_a_test_that_turns_out_flaky_are_taken_back(project, pattern):
    flaky = check("flaky", kills=range(1, 6), fails=at_turns(pattern, is_control), seconds=0.01)
    model = Model(project, [flaky, check("b", {1, 2, 3, 4}, {5})], lines=5).run("--events")
    assert model.verdicts() == ["survived"] * 4 + ["killed by b"]
    assert project.left_out() == {"flaky": "flaky"}
    assert '"revoked"' in model.log


def test_a_kill_that_names_no_test_is_taken_back_with_those_of_a_flaky_one(project):
    flaky = check("flaky", kills={1, 2}, fails=at_turns(".xx.", is_control))
    model = Model(project, [flaky, check("b", runs={1, 2})], lines=2)
    model.placements = {1: {"method": "none", "sites": None}}
    model.interferes = lambda trial: trial.is_reference and {"key": None}
    assert model.run().verdicts() == ["survived (command)", "survived"]
    assert project.left_out() == {"flaky": "flaky"}


def test_a_control_that_fails_once_has_met_another_worker(project):
    test = check("a", kills={1}, fails=at_turns("x.", is_control))
    model = Model(project, [test]).run()
    assert (model.verdicts(), exclusive(project)) == (["killed by a"], ["a"])
    assert model.of(1)[:3] == ["a state stays", "a state", "a"]
    assert model.controls()[:8] == ["a stays"] * 2 + ["a"] * 6


def collides(trial):
    time.sleep(0.02)
    return trial.beside


def test_tests_that_fail_beside_another_worker_run_alone(project):
    tests = [check("port", runs=range(1, 7), fails=collides), check("b", kills={1})]
    model = Model(project, tests, lines=6).run("--workers=2")
    assert model.verdicts() == ["killed by b"] + ["survived"] * 5
    assert (exclusive(project), project.left_out()) == (["port"], {})
    assert not [each for each in model.trials if each.names == ["port"] and each.beside]
    assert "1 test, such as port: run one at a time" in model.log
    assert "2 workers" in model.log


def test_a_command_that_fails_beside_another_worker(project):
    model = Model(project, [check("port", kills={1}, fails=collides)], 4, "slow").run("--workers=2")
    assert model.verdicts() == ["killed (command)"] + ["survived (command)"] * 3
    assert "the tests share a file, port or server, so mutants run one at a time" in model.log


def test_a_command_that_fails_at_times(project):
    test = check(
        "a", kills={1}, fails=at_turns("x.", lambda trial: trial.survey or trial.line == 2)
    )
    wavers = check("b", fails=at_turns("x.", lambda trial: trial.line == 2))
    model = Model(project, [test, wavers], lines=3, traits="slow").run()
    assert "Warning: the tests fail at times, so each kill is checked again" in model.log
    assert model.verdicts() == [
        "killed (command)",
        "flaky: the tests fail only at times (command)",
        "survived (command)",
    ]
    assert [len(model.of(line)) for line in (1, 2, 3)] == [2, 2, 4]


def test_a_command_that_comes_to_fail_for_good(project):
    test = check("a", kills={1}, fails=is_control)
    model = Model(project, [test], traits="slow")
    assert model.run().verdicts() == ["flaky: the tests also fail without it (command)"]


def test_a_random_test_must_repeat_its_kill(project):
    test = check("a", {2, 3}, {1}, at_turns("x.", lambda trial: trial.line == 2), random=True)
    model = Model(project, [test, check("b", runs={3})], lines=3).run()
    assert model.verdicts() == ["killed by a", "flaky: the tests fail only at times", "survived"]
    assert model.of(1) == ["a state", "a"]
    assert model.of(3) == ["a,b state", "a", "a", "a"]


def test_a_slow_random_test_gets_fewer_controls(project):
    model = Model(project, [check("a", kills={1}, seconds=0.7, random=True)]).run()
    assert [each.line for each in model.trials[2:]][:5] == [1, 1, 0, 0, 0]
    assert len(model.controls()) in range(5, 10)


def test_a_survivor_that_falls_in_a_rerun_is_flaky(project):
    model = Model(project, [check("a", {1}, fails=at_turns("..x", has_mutant), random=True)]).run()
    assert model.verdicts() == ["flaky: the tests fail only at times"]
    assert len(model.of(1)) == 4


@pytest.mark.parametrize("trait", [{"shares": True}, {"fails": lambda trial: not trial.before}])
def test_a_random_test_that_cannot_run_by_itself_gets_no_rerun(project, trait):
    model = Model(project, [check("a", {1}), check("b", {1}, random=True, **trait)]).run()
    assert (model.verdicts(), len(model.of(1))) == (["survived"], 2)


@pytest.mark.parametrize(("reruns", "trials"), [(0, 1), (2, 3)])
def test_the_user_may_set_the_reruns(project, reruns, trials):
    model = Model(project, [check("a", runs={1}, random=True), check("b", runs={1})])
    assert model.run(f"--config.survivor_reruns={reruns}").of(1) == ["a,b state"] * trials


def test_a_test_that_spawns_must_kill_alone_too(project):
    test = check("a", {2}, {1}, at_turns("x.", lambda trial: trial.line == 2), spawns=True)
    model = Model(project, [test], lines=2).run()
    assert (model.verdicts(), exclusive(project)) == (["killed by a", "survived"], ["a"])


@pytest.mark.parametrize(
    ("seconds", "queued", "verdict"),
    [(2, 0.5, "flaky"), (2.1, 0.5, "killed"), (0.2, 0.2, "flaky"), (0.2, 0.19, "killed")],
)
def test_a_kill_that_has_waited_for_a_core_must_repeat(project, seconds, queued, verdict):
    test = check("a", {1}, fails=at_turns("x.", has_mutant))
    waits = {"seconds": seconds, "queued": queued}
    model = Model(project, [test], interferes=lambda trial: has_mutant(trial) and waits).run()
    assert model.verdicts()[0].startswith(verdict)


def test_a_bystander_that_fails_once_kills_nothing(project):
    bystander = check("b", fails=at_turns("x.", has_mutant))
    model = Model(project, [check("a", runs={1}), bystander], leaves={1}).run()
    assert model.verdicts() == ["flaky: the tests fail only at times"]
    assert model.of(1)[-1] == "all -b itemized"


@pytest.mark.parametrize(
    ("pattern", "verdict"), [("x", "timeout: deadlock by a"), ("xx.", "flaky: the tests fail")]
)
def test_a_deadlock_must_come_three_times(project, pattern, verdict):
    locks = at_turns(pattern, has_mutant)
    model = Model(project, [check("a", runs={1})])
    model.interferes = lambda t: locks(t) and {"result": "cut", "reason": "deadlock", "key": "a"}
    assert model.run().verdicts()[0].startswith(verdict)
    assert len(model.of(1)) == 3


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ({"result": "cut", "reason": "steps", "key": "a"}, "timeout: steps by a"),
        ({"result": "failed", "reason": "load", "key": None}, "killed: load"),
        ({"result": "invalid"}, "invalid"),
        ({"result": "lost", "reason": "gone"}, "error: gone (command)"),
    ],
)
def test_how_a_trial_may_end(project, answer, verdict):
    model = Model(project, [check("a", runs={1})], interferes=lambda trial: trial.line and answer)
    assert model.run(status=4 * ("error" in verdict)).verdicts() == [verdict]
