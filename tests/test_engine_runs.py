"""Whole runs of a suite that is played: any suite, any fault, a second run, a check."""

import json
import random
import re
import time

import pytest

from conftest import side_of, slow
from model import Model, at_turns, check

TRAITS = ["", "keeps_order", "uses_switches foresees", "slow"]


def made_up(project, seed):
    """A suite with all that misleads, and which mutants its tests notice when they run in order."""
    dice = random.Random(seed)
    lines = range(1, 21)

    def some(share):
        return {line for line in lines if dice.random() < share}

    model = Model(project, [], len(lines), dice.choice(TRAITS), some(0.1), leaves=some(0.2))
    is_grouped = dice.random() < 0.3
    model.loads = {"0": 0.01, "1": 0.3} if is_grouped else {}
    model.placements = {line: {"method": dice.choice(["none", "load"])} for line in some(0.15)}
    noticed = set()
    for number in range(8):
        runs = some(0.3) | {dice.choice(lines)}
        kills = (runs | model.at_load) & some(0.3)
        earlier = set().union(*(test.runs for test in model.tests))
        minded = earlier & model.leaves & some(0.3) if not is_grouped else set()
        is_needy = number == 7 and not is_grouped and dice.random() < 0.5

        def fails(trial, minded=minded, is_needy=is_needy):
            is_spoilt = any(trial.line in test.runs & minded for test in trial.before)
            return is_spoilt or (is_needy and not trial.before)

        facts = {name: dice.random() < 0.15 for name in ("spawns", "shares", "random")}
        seconds = dice.choice([0.001, 0.001, 0.05, 0.2])
        group = str(number // 4) if is_grouped else None
        model.tests.append(check(str(number), runs, (), fails, seconds, group=group, **facts))
        model.tests[-1].kills = kills
        noticed |= kills | minded
    return model, noticed


@pytest.mark.parametrize("seed", range(12))
def test_any_suite_gets_the_verdicts_of_the_whole_suite_in_order(project, seed):
    model, noticed = made_up(project, seed)
    model.run(f"--workers={1 + seed % 3}")
    assert {each["line"]: side_of(each) for each in project.manifest["mutants"]} == {
        line: "detected" if line in noticed else "undetected" for line in range(1, 21)
    }


def eventful(project):
    tests = [
        check("quick", {2, 3}, {1}, seconds=0.001),
        check("random", {2}, {3}, at_turns("x.", lambda t: t.is_control), seconds=3, random=True),
    ]
    traits = "builds foresees doubts compares"
    return Model(project, tests, 4, traits, at_load={4}, leaves={2})


def in_groups(project):
    tests = [check("a", {1, 2}, group="g"), check("b", {2}, {1}, group="g")]
    tests.append(check("c", seconds=1, group="g"))
    return Model(project, tests, 2, loads={"g": 0.01})


def in_own_order(project):
    tests = [check("a", {1, 2}, seconds=0.001), check("b", {1}, {2}, seconds=1, shares=True)]
    tests.append(check("c", {1, 2}, seconds=0.001, tidy=False))
    return Model(project, tests, 2, "keeps_order", at_load={2})


def with_odd_tests(project):
    brittle = check("brittle", fails=lambda trial: "sabot" in trial.text)
    picky = check("picky", fails=lambda trial: not trial.is_reference)
    return Model(project, [check("a", {1}), brittle, picky])


def with_a_bad_switch(project):
    minds = check("a", {1, 2}, fails=lambda trial: trial.has_switch(2) and not trial.is_reference)
    return Model(project, [minds], 2, "uses_switches")


@pytest.mark.parametrize(
    "play", [eventful, *map(slow, [in_groups, in_own_order, with_odd_tests, with_a_bad_switch])]
)
def test_a_fault_at_any_call_ends_the_run_and_spoils_no_verdict(project, play):
    whole = play(project).run("--full-matrix")
    right = [each["status"] for each in project.manifest["mutants"]]
    calls = [number for number, call in enumerate(whole.calls, 1) if call["op"] != "ready"]
    # The killers run again twice at the end; whether more often depends on the clock.
    last = max(number for number, call in enumerate(whole.calls, 1) if call.get("line"))
    for number in calls[: calls.index(last) + 3]:
        model = play(project)
        model.answers = lambda _, m=model, n=number: len(m.calls) == n and {"error": "out of order"}
        assert "sabot: out of order\n" in model.run("--full-matrix", "--no-cache", status=4).log
        assert len(model.called("run")) <= len(whole.called("run"))
        assert not [call for call in model.calls[number:] if call["op"] == "place"]
        found = [each["status"] for each in project.manifest["mutants"]]
        assert all(own in (wanted, "pending") for own, wanted in zip(found, right, strict=True))


def test_a_runner_that_cannot_get_ready_ends_the_run(project):
    whole = Model(project, [check("a", kills={1})]).run()
    for number in [n for n, call in enumerate(whole.calls, 1) if call["op"] == "ready"][:8]:
        model = Model(project, whole.tests)
        model.answers = lambda _, m=model, n=number: len(m.calls) == n and {"error": "out of order"}
        assert "sabot: out of order\n" in model.run("--no-cache", status=4).log
        assert len(model.calls) == number


def test_the_first_worker_builds_before_the_others(project):
    model = Model(project, [check("a", runs={1})], lines=3, traits="builds").run("--workers=3")
    assert [call["is_first"] for call in model.called("build")] == [True, False, False]
    assert not [call for call in model.called("ready") if call["runner"] == "command"]


def test_no_more_workers_start_than_have_work(project):
    assert "2 workers" in Model(project, [check("a", runs={1})]).run("--workers=5").log


def test_the_full_matrix(project):
    tests = [check("a", runs={1, 2}), check("b", kills={1}, seconds=1), check("c", kills={1, 2})]
    model = Model(project, [*tests, check("d", runs={3})], lines=3).run("--full-matrix")
    assert model.verdicts() == ["killed by c,b", "killed by c", "survived"]
    assert model.of(1)[-1] == "a,b,c on"
    assert "a,b,c" in model.controls()
    assert [each.get("all_killers") for each in project.manifest["mutants"]] == [True, True, None]


def test_the_full_matrix_goes_on_after_a_test_that_ends_the_process(project):
    model = Model(project, [check(name, kills={1}) for name in "abc"])
    crash = {"reason": "crash", "key": "b", "failures": ["a"]}
    model.interferes = lambda trial: trial.on and "b" in trial.names and crash
    assert model.run("--full-matrix").verdicts() == ["killed by a,b,c"]
    assert model.of(1)[-2:] == ["a,b,c on", "c -a -b on"]


@pytest.mark.parametrize(
    "spoils",
    [
        lambda trial: trial.on and {"result": "lost"},
        lambda trial: trial.on and {"result": "cut"},
        lambda trial: trial.on and {"key": "a"},
        lambda trial: trial.is_control and trial.names == ["a", "b"] and {"result": "failed"},
    ],
)
def test_a_matrix_that_cannot_be_completed_says_so(project, spoils):
    model = Model(project, [check(name, kills={1}) for name in "ab"], interferes=spoils)
    assert model.run("--full-matrix").verdicts() == ["killed by a"]
    assert "all_killers" not in project.manifest["mutants"][0]


def test_the_full_matrix_of_a_test_that_needs_company(project):
    needy = check("needy", kills={1}, fails=lambda trial: not trial.before)
    model = Model(project, [check("a", kills={1}), needy]).run("--full-matrix")
    assert (model.verdicts(), model.of(1)[-1]) == (["killed by a,needy"], "all on")


def test_a_matrix_leaves_out_what_the_run_does(project):
    flaky = check("flaky", kills={1}, fails=at_turns("x."))
    model = Model(project, [check("a", kills={1}), flaky, check("c", kills={1})])
    model.interferes = lambda trial: trial.on and {"key": trial.names[0], "failures": []}
    assert model.run("--full-matrix").verdicts() == ["killed by a,c"]
    assert model.of(1)[-2:] == ["a,c -flaky on", "c -a -flaky on"]
    assert project.manifest["mutants"][0]["all_killers"]


def test_no_matrix_is_full_without_the_tests_that_need_the_reference(project):
    picky = check("picky", runs={1}, fails=lambda trial: not trial.is_reference)
    model = Model(project, [check("a", kills={1}), picky]).run("--full-matrix")
    assert (model.verdicts(), model.of(1)) == (["killed by a"], ["a state stays"])


def test_each_trial_is_logged_on_request(project):
    project.env["G_MESSAGES_DEBUG"] = "sabot"
    tests = [check("a", kills={1}, seconds=0.001), check("b", runs={2, 3}, seconds=0.25)]
    model = Model(project, tests, lines=3, placements={3: {"method": "load"}})
    model.interferes = lambda t: t.line == 2 and {"result": "cut", "reason": "steps", "key": "b"}
    lines = re.findall(
        r"trial runner=model (.*) seconds=\d\.\d+ (\S+) id=(\S+) (.*)", model.run().log
    )
    ids = [each["id"][:10] for each in project.manifest["mutants"]]
    assert {
        ("load=survey tests=all result=passed reason=-", "testing=0.2510", "-", "control"),
        ("load=reused tests=1 result=failed reason=-", "testing=0.0010", ids[0], "own.js:1:24"),
        ("load=kept tests=1 result=cut reason=steps", "testing=0.2500", ids[1], "own.js:2:24"),
        ("load=fresh tests=1 result=passed reason=-", "testing=0.2500", ids[2], "own.js:3:24"),
    } <= set(lines)
    assert "placed seconds=0." in model.log
    assert "loaded seconds=0." in model.log


def test_the_names_in_a_commands_reports(project):
    model = Model(project, [check("a", kills={1})], traits="slow")
    model.interferes = lambda trial: (
        {"titles": ["a", "b"]} | ({"killers": ["a"]} if trial.on else {})
    )
    assert model.run("--full-matrix").verdicts() == ["killed by a (command)"]
    assert [test["name"] for test in project.manifest["tests"]] == ["a", "b"]


def test_the_output_of_a_failing_control_is_logged(project):
    project.env["G_MESSAGES_DEBUG"] = "sabot"
    assert "output:" not in Model(project, [check("a", kills={1})]).run().log
    assert "output:" in Model(project, [check("a", fails=bool)]).run("--no-cache", status=3).log


def two_suites(project, lines):
    settings = "[suite.other]\ninclude = ['other.js']\ntest_command = 'true'"
    project.write({"sabot.toml": settings, "other.js": "x = true;\n" * lines})
    return Model(project, [check("a"), check("b", runs=range(1, lines + 1))], lines)


def test_each_suites_mutants_point_to_its_own_tests(project):
    manifest = two_suites(project, 2).run().project.manifest
    assert [test["name"] for test in manifest["tests"]] == ["a", "b"] * 2
    reaches = [manifest["reaches"][each["reach"]] for each in manifest["mutants"]]
    assert reaches == [[1], [1], [3], [3]]


def test_suites_share_a_time_budget(project):
    model = two_suites(project, 100)
    model.interferes = lambda trial: trial.line and time.sleep(0.05)
    files = [each["file"] for each in model.run("--time-budget=2s").project.manifest["mutants"]]
    assert 1 <= files.count("other.js") <= 21
    assert 1 <= files.count("own.js") < 40


def three_functions(project, **options):
    tests = [check("a", kills={1}), check("b", runs={2, 3}, seconds=0.01), check("c", {2}, {3})]
    return Model(project, tests, lines=3, **options)


def edit(model, line):
    lines = (model.project.root / "own.js").read_text().splitlines(keepends=True)
    lines[line - 1] = lines[line - 1].replace("{ ", "{ f(); ")
    model.source = "".join(lines)
    return model


def test_a_second_run_tests_nothing(project):
    model = three_functions(project).run().run()
    assert not model.calls
    assert model.verdicts() == ["killed by a (reused)", "survived (reused)", "killed by c (reused)"]
    assert "Nothing has changed since the last run" in model.log
    assert [test["name"] for test in project.manifest["tests"]] == ["a", "b", "c"]
    assert [each["reach"] for each in project.manifest["mutants"]] == [0, 1, 1]
    assert "reused" not in "".join(model.run("--no-cache").verdicts())


def test_a_run_with_an_error_is_not_repeated_from_memory(project):
    model = three_functions(
        project, interferes=lambda trial: trial.line == 2 and {"result": "lost"}
    )
    assert model.run(status=4).verdicts()[1] == "error (command)"
    model.interferes = lambda _: None
    assert model.run().verdicts() == ["killed by a (reused)", "survived", "killed by c (reused)"]
    assert [call["valid"] for call in model.called("place")] == [True, False, True]


def test_a_repeat_keeps_what_is_ignored(project):
    model = three_functions(project, placements={1: {"method": "absent"}})
    model.source = "f(true);\nf(true); // sabot: skip\nf(true);\n"
    first = model.run().verdicts()
    assert model.run().verdicts() == [*first[:2], f"{first[2]} (reused)"]
    assert not model.calls


def test_files_that_change_during_the_start_leave_nothing_to_reuse(project):
    model = three_functions(project.write({"data": "old"})).run()
    model.interferes = lambda _: project.write({"data": "new"}) and None
    assert "files changed while sabot was starting" in edit(model, 2).run().log
    assert "reused" not in "".join(model.verdicts())
    project.write({"data": "old"})
    model.interferes = lambda _: None
    assert edit(model, 1).run().verdicts()[1:] == ["survived", "killed by c"]


def test_an_edit_tests_again_what_has_run_it_with_the_last_killer_first(project):
    model = edit(three_functions(project).run(), 2).run()
    assert model.verdicts() == ["killed by a (reused)", "survived", "killed by c"]
    assert model.of(3)[0] == "c,b state stays"


@pytest.mark.parametrize("interferes", [lambda _: {"ran": None}, None])
def test_a_trial_that_may_have_run_anything_is_made_again(project, interferes):
    model = three_functions(project, interferes=interferes or (lambda _: None))
    model.tests[0].facts["spawns"] = not interferes
    assert edit(model.run(), 2).run().verdicts()[0] == "killed by a"


def test_a_kill_rests_on_all_that_its_trial_has_run(project):
    model = three_functions(project)
    model.interferes = lambda trial: {"ran": [trial.first_body, trial.first_body + 2]}
    assert edit(model.run(), 2).run().verdicts()[0] == "killed by a (reused)"
    assert edit(model, 3).run().verdicts()[0] == "killed by a"


def test_a_kill_does_not_rest_on_the_tests_after_the_killer(project):
    tests = [check("a", kills={1}, seconds=0.01), check("b", runs={1, 2})]
    assert edit(Model(project, tests, lines=2).run(), 2).run().verdicts()[0].endswith("(reused)")


def test_a_survivor_of_the_whole_suite_needs_only_the_tests_that_run_an_edit(project):
    model = edit(three_functions(project, at_load={2}).run(), 1).run()
    assert (model.verdicts()[1], model.of(2)) == ("survived", ["a fresh state itemized stays"])


@pytest.mark.parametrize("answer", [{"items": {"b": [0]}}, {"items": {"b": None}}, {"ran": [0]}])
def test_a_survivor_that_has_strayed_into_an_edit_needs_the_whole_suite(project, answer):
    model = three_functions(project, at_load={2}, interferes=lambda t: t.itemized and answer)
    assert edit(model.run(), 1).run().of(2)[-1] == "all fresh itemized"


def test_code_that_runs_at_load_gets_its_last_killer_first(project):
    model = three_functions(project, at_load={2}, placements={2: {"method": "load"}})
    model.tests[0].kills.add(2)
    assert edit(model.run(), 1).run().of(2) == ["a fresh stays"]


def test_an_invalid_mutant_is_not_placed_again(project):
    model = three_functions(project, placements={1: {"method": "invalid"}}).run("own.js:1")
    assert model.run().verdicts()[0] == "invalid (reused)"
    assert [call["line"] for call in model.called("place")] == [2, 3]


def checked(model, *words, status=0):
    answer = json.loads(model.sabot("verify", "--format=json", *words, status=status).out)
    return [answer[key] for key in ("checked", "disagreements", "cut_short", "unsteady")]


def test_a_check_runs_each_verdict_once_through_the_reference(project):
    model = Model(project, [check("a", {2, 5}, {1})], lines=6, traits="compares")
    model.placements = {4: {"method": "invalid"}, 6: {"method": "absent"}}
    model.answers = lambda call: call["op"] == "compare" and {"yes": call["line"] == 5}
    model.interferes = lambda trial: trial.line == 4 and {"result": "invalid"}
    assert checked(model.run()) == [5, 0, 0, 0]
    assert [model.of(line) for line in range(1, 7)] == [["all reference"]] * 5 + [[]]


@pytest.mark.parametrize(
    ("answer", "pattern", "counts", "trials"),
    [
        ({"result": "failed"}, "x", [1, 1, 0, 0], 20),
        ({"result": "failed"}, "xxx.", [1, 0, 0, 1], 4),
        ({"result": "invalid"}, "x", [1, 1, 0, 0], 20),
    ],
)
def test_a_disagreement_must_hold_each_time(project, answer, pattern, counts, trials):
    differs = at_turns(pattern, lambda trial: trial.line and trial.is_reference)
    model = Model(project, [check("a", runs={1})], interferes=lambda t: differs(t) and answer)
    assert checked(model.run(), status=counts[1]) == counts
    assert len(model.of(1)) == trials


@pytest.mark.parametrize(("reason", "is_short"), [("steps", 1), ("cpu", 1), ("memory", 0)])
def test_a_mutant_that_a_budget_has_cut_short(project, reason, is_short):
    cut = {"result": "cut", "reason": reason, "key": "a"}
    model = Model(project, [check("a", runs={1})])
    model.interferes = lambda trial: trial.line and not trial.is_reference and cut
    assert checked(model.run(), status=1 - is_short) == [1, 1 - is_short, is_short, 0]


def test_a_small_check_has_each_status(project):
    model = Model(project, [check("a", range(1, 6), range(7, 61))], lines=60).run()
    assert checked(model, "--sample=11")[0] == 11
    assert {1, 2, 3, 4, 5, 6} < {each.line for each in model.trials}


def test_a_check_keeps_to_what_the_run_has_found_of_the_tests(project):
    flaky = check("flaky", kills={1}, fails=at_turns("x."))
    model = Model(project, [flaky, check("b", runs={1})]).run()
    assert (checked(model), model.of(1)) == ([1, 0, 0, 0], ["all -flaky reference"])


def test_a_check_keeps_apart_the_tests_that_the_run_has(project):
    def watch(trial):
        time.sleep(0.02 * bool(trial.line))

    model = Model(project, [check("a", range(1, 7), shares=True)], lines=6, interferes=watch).run()
    assert checked(model, "--workers=2")[0] == 6
    assert not [each for each in model.trials if each.line and each.beside]


@pytest.mark.parametrize("op", ["ready", "run"])
def test_a_fault_ends_a_check(project, op):
    model = Model(project, [check("a", runs={1})]).run()
    model.answers = lambda call: call["op"] == op and call.get("line", 1) and {"error": "broken"}
    assert model.sabot("verify", status=4).log.endswith("sabot: broken\n")


def test_what_cannot_be_checked(project):
    model = Model(project, [check("a", runs={1})], placements={1: {"method": "absent"}}).run()
    assert "no mutant was checked: the last run has no" in model.sabot("verify", status=2).log
    assert "own.js has changed since the last run" in edit(model, 1).sabot("verify", status=2).log


def test_a_time_budget_gives_a_fair_sample_and_an_estimate(project):
    model = Model(project, [check("a", range(1, 101), range(1, 101, 2))], lines=100)
    model.interferes = lambda trial: trial.line and time.sleep(0.02)
    tested = [each["line"] for each in model.run("--time-budget=0.5s").project.manifest["mutants"]]
    assert 1 <= len(tested) <= 25
    assert tested != list(range(1, len(tested) + 1))
    assert project.manifest["summary"]["estimate"]["population"] == 100
    assert checked(model, "--time-budget=0.001s")[0] == 1


def test_the_interval_of_a_sample(project):
    model = Model(project, [check("a", runs=range(1, 41))], lines=40)
    kills = at_turns("x" * 8 + ".", lambda trial: trial.line)
    model.interferes = lambda trial: kills(trial) and {"result": "failed", "key": "a"}
    estimate = model.run("--max-mutants=10").project.manifest["summary"]["estimate"]
    wilson = {"population": 40, "score": 0.8, "low": 0.4902, "high": 0.9433}
    assert estimate == pytest.approx(wilson, abs=1e-4)
    assert "estimate" not in model.run("--max-mutants=40").project.manifest["summary"]
