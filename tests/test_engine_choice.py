"""Which trials a mutant gets, and in what order, under a suite that is played."""

import pytest

from model import LINE_SITES, Model, check

QUICK = 0.001
ONE_FUNCTION = "function f() { return [true,\n true,\n true,\n true]; }\n"


def test_each_way_to_a_verdict(project):
    methods = {4: "invalid", 5: "absent", 6: "none"}
    model = Model(project, [check("a", runs={2, 6}, kills={1}), check("b")], lines=6)
    model.placements = {line: {"method": method} for line, method in methods.items()}
    assert model.run().verdicts() == [
        "killed by a",
        "survived",
        "uncovered",
        "invalid",
        "ignored: not compiled in",
        "survived (command)",
    ]
    assert [model.of(line) for line in range(1, 7)] == [
        *[["a state stays"]] * 2,
        *[[]] * 3,
        ["all itemized reference"],
    ]


def test_a_mutant_whose_own_code_no_test_runs_is_uncovered(project):
    model = Model(project, [check("a", runs={1})], placements={1: {"own_sites": [7]}})
    assert model.run().verdicts() == ["uncovered"]
    assert model.of(1) == ["a state stays"]


def test_a_kill_in_a_used_process_is_made_twice_around_a_control(project):
    tests = [check("a", runs={1}, seconds=QUICK), check("b", kills={1}, seconds=QUICK)]
    model = Model(project, tests).run()
    assert model.verdicts() == ["killed by b"]
    first = [each for each in model.trials if each.reuse > 1]
    assert [(each.line, str(each)) for each in first] == [
        (1, "a,b clean"),
        (0, "b same"),
        (1, "b same"),
    ]
    assert {(*each.budget, each.limits[0]) for each in first} == {(100_000, 0.1, 0.2)}
    assert len(model.of(1)) == 2


@pytest.mark.parametrize(
    ("fails", "trials"),
    [
        (lambda trial: trial.reuse > 1, ["a clean", "a state stays"]),
        (lambda trial: trial.reuse == 2, ["a clean", "a same", "a state stays"]),
    ],
)
def test_a_failure_that_comes_of_the_used_process_is_no_kill(project, fails, trials):
    model = Model(project, [check("a", runs={1}, fails=fails, seconds=QUICK)]).run()
    assert (model.verdicts(), model.of(1)) == (["survived"], trials)


@pytest.mark.parametrize("answer", [{"result": "cut"}, {"result": "failed", "key": None}])
def test_the_limits_of_a_used_process_decide_nothing(project, answer):
    model = Model(project, [check("a", runs={1}, seconds=QUICK)])
    model.interferes = lambda trial: trial.reuse == 2 and {"key": "a"} | answer
    assert (model.run().verdicts(), model.of(1)) == (["survived"], ["a clean", "a state stays"])


def test_a_used_process_gets_only_a_few_quick_tests(project):
    tests = [check(name, runs={1}, seconds=0.007) for name in "abcdefg"]
    assert Model(project, tests).run().of(1)[0] == "a,b,c,d,e clean"


@pytest.mark.parametrize("trait", [{"plain": False}, {"spawns": True}, {"random": True}])
def test_a_test_that_shares_no_process(project, trait):
    model = Model(project, [check("a", kills={1}, seconds=QUICK, **trait)]).run()
    assert model.of(1)[0] == "a state"


def test_quick_tests_and_earlier_killers_come_first(project):
    tests = [
        check("slow", runs={1, 2, 3, 4}, seconds=9),
        check("killer", runs={3, 4}, kills={1, 2}, seconds=0.2),
        check("quick", runs={1, 2, 3, 4}, seconds=0.05),
    ]
    model = Model(project, tests, source=ONE_FUNCTION).run()
    assert model.of(1)[0] == "quick,killer,slow state stays"
    assert model.of(2) == model.of(4) == ["killer,quick,slow state stays"]


def test_a_killer_in_another_function_does_not_come_first(project):
    tests = [check("quick", runs={1, 2}, seconds=0.05), check("killer", kills={1, 2}, seconds=0.2)]
    assert Model(project, tests, lines=2).run().of(2)[0] == "quick,killer state stays"


def test_the_latest_killer_comes_before_the_earlier(project):
    tests = [check("a", runs={1, 2, 3}), check("b", {2, 3}, {1}), check("c", {3}, {2})]
    assert Model(project, tests, source=ONE_FUNCTION).run().of(3) == ["c,b,a state stays"]


def test_only_the_latest_kills_of_a_function_count(project):
    lines = range(1, 16)
    tests = [check("a", lines), check("old", lines, {1}), check("new", lines, range(2, 14))]
    source = "function f() { return [" + "true,\n" * 15 + "]; }"
    model = Model(project, tests, source=source).run()
    assert [model.of(line)[0].split()[0] for line in (13, 14)] == ["new,old,a", "new,a,old"]


def test_a_killer_that_also_runs_the_line_is_tried_once(project):
    tests = [check("a", {1, 2}), check("b", {2}, {1}), check("slow", seconds=9)]
    loads = {line: {"method": "load"} for line in (1, 2)}
    model = Model(project, tests, source="a = true;\nb = true;", at_load={1, 2}, placements=loads)
    assert model.run().of(2) == ["b,a fresh stays", "all fresh itemized"]


def test_a_random_test_reaches_what_it_runs_in_either_pass(project):
    def strays(trial):
        return [LINE_SITES + 1] * trial.reversed

    tests = [check("a", more_sites=strays, random=True), check("b", runs={1})]
    assert Model(project, tests).run().of(1)[0] == "a,b state"


def test_a_test_counts_with_its_quicker_time_and_its_greater_effort(project):
    def by_pass(forward, backward):
        return lambda trial: backward if trial.reversed else forward

    tests = [check(name, {1}, steps=by_pass(*steps), cpu=by_pass(*cpu)) for name, steps, cpu in [
        ("a", (20_000, 30_000), (0.5, 0.25)), ("b", (50_000, 40_000), (0.25, 1)),
    ]]  # fmt: skip
    tests[1].facts["seconds"] = by_pass(5, 0.02)
    trial = next(each for each in Model(project, tests).run().trials if each.line)
    assert trial.planned == [["b", [5_000_000, 100], True], ["a", [3_000_000, 50], True]]


@pytest.mark.parametrize(("seconds", "more"), [(0.1, ["b stays"]), (0.04, [])])
def test_a_killer_is_tried_alone_where_that_saves_controls(project, seconds, more):
    tests = [check("a", runs={1}, seconds=seconds), check("b", kills={1}), check("c", runs={1})]
    model = Model(project, tests).run()
    assert model.of(1) == ["a,b,c state stays", *more]
    assert model.controls()[0] == ("b stays" if more else "a,b stays")


def test_a_killer_that_needs_the_test_before_it(project):
    tests = [check("a", runs={1}), check("b", {1}, fails=lambda t: t.line and t.before)]
    model = Model(project, tests).run()
    assert (model.verdicts(), model.controls()[0]) == (["killed by b"], "a,b stays")


def test_what_a_mutant_leaves_behind_calls_for_the_whole_suite(project):
    def minds(trial):
        return trial.line == 1 and trial.before

    model = Model(project, [check("a", runs={1, 2}), check("b", fails=minds)], 2, leaves={1, 2})
    assert model.run().verdicts() == ["killed by b", "survived"]
    assert model.of(1) == ["a state stays", "all itemized", "all"]
    assert model.of(2) == ["a state stays", "all itemized"]


def test_what_the_tests_leave_behind_anyway_is_asked_once(project):
    model = Model(project, [check("a", runs={1, 2, 3}, tidy=False)], lines=3)
    model.interferes = lambda trial: trial.state and {"state": 0 if trial.line == 3 else 5}
    assert model.run().verdicts() == ["survived"] * 3
    assert [len(model.of(line)) for line in (1, 2, 3)] == [1, 1, 2]
    assert model.controls() == ["a state stays"] * 2


@pytest.mark.parametrize("answer", [{"state": None}, {"result": "lost"}])
def test_a_runner_that_cannot_say_gets_a_wider_trial(project, answer):
    model = Model(project, [check("a", runs={1})])
    model.interferes = lambda trial: trial.line and trial.names and answer
    assert (model.run().verdicts(), model.of(1)) == (
        ["survived"],
        ["a state stays", "all itemized"],
    )


def test_a_file_that_a_mutant_leaves_counts_as_state(project):
    def write(trial):
        if trial.line:
            project.root.joinpath(trial.root, "left").touch()

    model = Model(project, [check("a", runs={1})], interferes=write)
    assert model.run().of(1) == ["a state stays", "all itemized"]


def test_code_that_fills_a_cache_gets_the_greatest_budget_and_the_whole_suite(project):
    def fills(trial):
        return [] if len(trial.before) > 1 else [LINE_SITES + 1]

    tests = [
        check("a", seconds=QUICK, more_sites=fills, steps=20_000, cpu=0.5),
        check("b", more_sites=fills),
        check("c", runs={1}, steps=30_000, cpu=0.01),
    ]
    model = Model(project, tests).run()
    assert (model.verdicts(), model.of(1)) == (["survived"], ["a,c stays", "all itemized"])
    assert {tuple(each.budget) for each in model.trials if each.line} == {(3_000_000, 50)}


def test_tests_that_share_something_run_after_the_others(project):
    tests = [check("shares", runs={1}, shares=True), check("b", runs={1})]
    assert Model(project, tests).run().of(1) == ["b state stays", "shares state"]


def test_a_test_that_reads_the_source_reaches_all_its_mutants(project):
    model = Model(project, [check("a", more_sites=lambda trial: [trial.reading])]).run()
    assert (model.verdicts(), model.of(1)) == (["uncovered"], ["a state exact stays"])


def test_code_that_runs_at_load_gets_likely_tests_and_then_all(project):
    tests = [check(name, runs={1}, seconds=0.2) for name in "abc"]
    tests.append(check("far", kills={1}, seconds=4))
    tests[-1].runs.clear()
    model = Model(project, tests, at_load={1}, placements={1: {"method": "load"}}).run()
    assert model.verdicts() == ["killed by far"]
    assert model.of(1) == ["a,b fresh stays", "all fresh itemized"]
    assert next(each.limits[0] for each in model.trials if each.line) == pytest.approx(4.6)


def test_likely_tests_that_take_too_long_decide_nothing(project):
    model = Model(project, [check("a", runs={1})], at_load={1})
    cut = {"result": "cut", "reason": "time", "key": "a"}
    model.interferes = lambda trial: trial.line and trial.names and cut
    assert model.run().verdicts() == ["survived"]


def test_a_late_switch_points_to_the_killer_of_code_that_runs_at_load(project):
    tests = [check(name, runs={1, 2}, seconds=QUICK) for name in "ab"]
    tests += [check("c", {2}, {1}, seconds=QUICK), check("d", runs={1, 2}, seconds=5)]
    model = Model(project, tests, lines=2, at_load={1, 2}).run()
    assert model.of(1) == ["a,b,c clean", "c fresh stays"]
    assert model.of(2) == ["a,b,c clean", "d fresh stays", "all fresh itemized"]


def test_a_killer_at_the_top_level_is_tried_on_the_next_lines(project):
    killer = check("killer", kills={1, 2, 3})
    killer.runs.clear()
    source = "a = true;\nb = true;\n" + "\n" * 2 + "c = true;\n"
    model = Model(project, [killer], source=source, at_load={1, 2, 5}).run()
    assert [model.of(line)[0] for line in (1, 2, 5)] == [
        "all fresh itemized",
        "killer fresh stays",
        "all fresh itemized",
    ]


def test_a_runner_with_its_own_order_gets_trials_of_the_leading_tests(project):
    tests = [check(f"{n}", runs={1}, seconds=0.1 if n in (3, 5, 6, 7, 8) else 1) for n in range(9)]
    model = Model(project, tests, traits="keeps_order").run()
    assert model.of(1) == ["3 stays", "5,6,7,8 stays", "0 stays", "0,1,2,3,4,5,6,7,8 state stays"]


def test_a_runner_with_its_own_order_narrows_each_kill(project):
    tests = [check(f"{n}", runs={1}, seconds=0.1 if n < 3 else 2) for n in range(5)]
    tests[2].kills.add(1)
    model = Model(project, tests, traits="keeps_order").run()
    assert (model.verdicts(), model.of(1)) == (["killed by 2"], ["0 stays", "1,2 stays", "2 stays"])


def test_no_kill_is_narrowed_where_loading_is_slow(project):
    tests = [check("a", runs={1}), check("b", kills={1})]
    model = Model(project, tests, traits="keeps_order", interferes=lambda _: {"seconds": 1.5})
    assert model.run().of(1) == ["a stays", "a,b state stays"]


def grouped(kills):
    reaching = [check(name, runs={1}, group="g") for name in "ab"]
    rest = [check("c", seconds=1, group="g"), check("d", runs={1}, seconds=1, group="h")]
    for test in [*reaching, *rest]:
        test.kills = {1} if test.name == kills else set()
    return [*reaching, *rest, check("e", group="i")]


@pytest.mark.parametrize(
    ("killer", "trials"),
    [
        ("a", ["a stays"]),
        ("b", ["a stays", "a,b stays", "b stays"]),
        ("d", ["a stays", "a,b stays", "a,b,c,d company"]),
        (None, ["a stays", "a,b stays", "a,b,c,d company"]),
    ],
)
def test_groups(project, killer, trials):
    model = Model(project, grouped(killer), loads={"g": 0.01, "h": 0.01, "i": 0.01}).run()
    assert model.of(1) == trials
    assert model.verdicts() == [f"killed by {killer}" if killer else "survived"]
    assert killer != "d" or "d company" in model.controls()


def test_a_group_that_loads_slowly_is_tried_whole_at_once(project):
    model = Model(project, grouped("a"), loads={"g": 2, "h": 2, "i": 2})
    assert model.run().of(1) == ["a,b,c,d company"]


@pytest.mark.parametrize("who", [{"at_load": {1}}, {"loaded_by": {"g": {1}}}], ids=["all", "one"])
def test_code_that_runs_as_groups_load_is_first_tried_on_what_calls_its_neighbour(project, who):
    caller = check("b", runs={2}, fails=lambda trial: trial.line == 1, seconds=0.5, group="g")
    tests = [check("a", group="g"), caller, check("c", seconds=1, group="g")]
    near = {1: {"near_sites": [1001, 1002]}}
    model = Model(project, tests, lines=2, loads={"g": 0.01}, placements=near, **who).run()
    assert model.verdicts()[0] == "killed by b"
    assert [each.split()[0] for each in model.of(1)] == ["b"]


def test_code_that_a_group_runs_at_load_is_tried_on_that_group(project):
    model = Model(project, [check("a", group="g"), check("b", group="h")], loads={"g": 1, "h": 1})
    model.loaded_by = {"h": {1}}
    assert (model.run().verdicts(), model.of(1)) == (["survived"], ["b company"])


def test_a_mutant_that_the_runner_doubts_gets_the_reference(project):
    model = Model(project, [check("a", runs={1, 2})], lines=3, traits="doubts")
    model.answers = lambda call: call["op"] == "doubt" and {"yes": call["line"] == 1}
    assert model.run().verdicts() == ["survived (command)", "survived", "uncovered"]
    assert [call["line"] for call in model.called("doubt")] == [1, 2]


def test_a_survivor_that_minds_speed_gets_the_reference(project):
    model = Model(project, [check("a", runs={1}, kills={2})], lines=3)
    model.placements = {line: {"minds_speed": True} for line in (1, 2, 3)}
    assert model.run().verdicts() == ["survived (command)", "killed by a", "uncovered"]


def test_only_a_survivor_can_be_a_twin(project):
    model = Model(project, [check("a", runs={1, 2}, kills={3})], lines=4, traits="compares")
    model.answers = lambda call: call["op"] == "compare" and {"yes": call["line"] != 2}
    assert model.run().verdicts() == ["ignored: equivalent", "survived", "killed by a", "uncovered"]


def test_a_runner_that_foresees_gets_ever_smaller_shares(project):
    model = Model(project, [check("a", runs={1})], lines=12, traits="foresees").run()
    shares = [call["lines"] for call in model.called("foresee")]
    assert shares == [[1, 2, 3, 4], [5, 6], [7, 8], [9], [10], [11], [12]]


def test_mutants_without_a_switch_come_sooner(project):
    minds = check("a", runs={1}, fails=lambda trial: trial.has_switch(8))
    model = Model(project, [minds], lines=9, traits="uses_switches").run()
    assert [call["line"] for call in model.called("place")] == [1, 8, 2, 3, 4, 5, 6, 7, 9]
