"""Each key of a rule, and each part of a template, as docs/rules.md has them."""

import json

import pytest

from oracle import describe

pytestmark = pytest.mark.usefixtures("one_core")

CALL = "(function_call name: (_) @callee arguments: (_) @arguments) @site"


def show(project, text, *rules, name="a.lua", flags=(), status=0):
    """`rules` are those of one operator; or, if they have names, whole entries."""
    entries = [rule for rule in rules if "name" in rule] or [{"name": "own", "rules": rules}]
    operators = [{"category": "logic"} | each for each in entries if "filter" not in each["name"]]
    filters = [each for each in entries if "filter" in each["name"]]
    files = text if isinstance(text, dict) else {name: text}
    project.write({path: content.encode() for path, content in files.items()})
    project.write({"own.yaml": json.dumps({"operators": operators, "filters": filters})})
    names = ",".join(each["name"] for each in operators)
    flags = ("--config.plugins=own.yaml", f"--operator={names}", "--test-command=true", *flags)
    result = project.sabot("show", "mutations", "--format=json", *flags, status=status)
    return result.stderr if status else json.loads(result.stdout)


def edited(project, text, *rules, **options):
    """The text under each mutant, with why it is ignored."""
    results = []
    for mutant in show(project, text, *rules, **options):
        result = text.encode()
        for edit in reversed(mutant["edits"]):
            result = result[: edit["start"]] + edit["replacement"].encode() + result[edit["end"] :]
        results.append(result.decode() + (f" ({mutant['reason']})" if mutant["reason"] else ""))
    return results


NUMBERS = {
    "0": "1 -1",
    "1": "2 0",
    "9": "10 8",
    "-1": "-0 -2",
    "-5": "-4 -6",
    "-0": "",
    "0x0F": "0x10 0xe",
    "0X10": "0x11 0xf",
    "0o17": "16 14",
    "0b101": "6 4",
    "017": "16 14",
    "09": "10.0 8.0",
    "1_000": "1001 999",
    "1'000u": "1001u 999u",
    "0L": "1L -1L",
    "1.5f": "2.5f 0.5f",
    ".5": "1.5 -0.5",
    "1e2": "101.0 99.0",
    "1.0": "2.0 0.0",
    "0.123456789012": "1.123456789012 -0.876543210988",
    "999999999999999.0": "1e+15 999999999999998.0",
    "1e15": "",
    "1e999": "",
    "1e-999": "",
    "18446744073709551614": "18446744073709551615 18446744073709551613",
    "18446744073709551615": "",
    "99999999999999999999": "",
    "1+1": "",
    "x1": "",
    ".": "",
}


def test_the_numbers_beside_a_literal(project):
    rule = {"find": r"\S+", "replacement": ["${site+1}", "${site-1}"]}
    text, flags = "\n".join(NUMBERS), ["--config.lang.text.include=a.txt"]
    found = dict.fromkeys(NUMBERS, "")
    for mutant in show(project, text, rule, name="a.txt", flags=flags):
        (edit,) = mutant["edits"]
        found[edit["original"]] = f"{found[edit['original']]} {edit['replacement']}".strip()
    assert found == NUMBERS | {"-1": "0 -2"}


@pytest.mark.parametrize(
    ("template", "results"),
    [
        ("${arguments.2}, ${arguments.1}", ["b, a"]),
        ("${arguments.3}", []),
        ("${callee}$ {} $x ${never} ${open", ["f$ {} $x false ${open"]),
        ("${calle}", []),
        ("${callees}", []),
        ("${never+1}", []),
        ("${site}", []),
    ],
)
def test_templates(project, template, results):
    found = show(project, "f(a, --[[c]] b)", {"query": CALL, "replacement": template})
    assert [mutant["edits"][0]["replacement"] for mutant in found] == results


@pytest.mark.parametrize(
    ("text", "rule", "results"),
    [
        ("f(1) g(2)", {"query": CALL, "if": {"callee": "f"}, "replacement": "h()"}, ["h() g(2)"]),
        ("f(1) g(2)", {"query": CALL, "unless": {"site": "1"}, "replacement": "h()"}, ["f(1) h()"]),
        ("f(1)", {"query": CALL, "if": {"other": ""}, "replacement": "h()"}, []),
        (
            "f(12)",
            {"query": CALL, "if": {"site": r"(?<=\()(?<n>\d)(?<m>x)?"}, "replacement": "h(${n})"},
            ["h(1)"],
        ),
        ("f(12)", {"query": CALL, "if": {"site": r"1(?<m>x)?"}, "replacement": "${m}"}, []),
        ("f(1)", {"query": CALL, "at": "callee", "replacement": "${site}x"}, ["fx(1)"]),
        ("f(1)", {"query": CALL, "at": "arguments.1", "swap": {"1": ["2", "3"]}}, ["f(2)", "f(3)"]),
        ("f(1)", {"query": CALL, "at": "other", "replacement": "x"}, []),
        (
            "y = 1 f(1, 1)",
            {"query": CALL, "find": "1", "replacement": "2"},
            ["y = 1 f(2, 1)", "y = 1 f(1, 2)"],
        ),
        ("f(a, b)", {"find": r", (?<site>\w)", "replacement": "c"}, ["f(a, c)"]),
        ("f(a, b)", {"find": r"(?<from>, )(?<site>\w)", "replacement": ""}, ["f(a)"]),
        ("f(aa)", {"find": "a*", "replacement": "b"}, ["f(b)"]),
        (
            "f(a ,\tb,\nc , d)",
            {"find": "[a-d]", "separator": ",", "replacement": ""},
            ["f(b,\nc , d)", "f(a ,\t\nc , d)", "f(a ,\tb,\nd)", "f(a ,\tb,\nc )"],
        ),
        ("a()", {"find": "a", "separator": ",", "replacement": "b"}, ["b()"]),
        ("x = [[a,\tb]]", {"find": "b", "separator": ",", "replacement": ""}, ["x = [[a]]"]),
        ("x = a and(b)or c", {"find": r"\(b\)", "replacement": "_d_"}, ["x = a and _d_ or c"]),
        ("x = _(b)_()", {"find": r"\(b\)", "replacement": "d"}, ["x = _ d _()"]),
        ("x = abc", {"find": "b", "replacement": "d"}, ["x = adc"]),
        (
            "x = a-0-b",
            {"find": "0", "replacement": ["-1", "1-", "+"]},
            ["x = a- -1-b", "x = a-1- -b", "x = a-+-b"],
        ),
        (
            "x = a+0/b",
            {"find": "[0b]", "replacement": ["+1", "*c"]},
            ["x = a+ +1/b", "x = a+*c/b", "x = a+0/+1", "x = a+0/ *c"],
        ),
        ("x = a", {"find": "a", "replacement": ["b", "c", "b"]}, ["x = b", "x = c"]),
        (
            "x = {  }",
            {"find": "{.*}", "replacement": ["{}", "{ 1 }"]},
            ["x = {} (no-change)", "x = { 1 }"],
        ),
        (
            "x = {1}",
            {"find": "{.*}", "replacement": ["{\n1\t}", "{1", "{1}}"]},
            ["x = {\n1\t} (no-change)", "x = {1", "x = {1}}"],
        ),
        ("x = {' '}", {"find": "{.*}", "replacement": "{''}"}, ["x = {''}"]),
        ("x = a .. b", {"find": "a .. b", "replacement": "a..b"}, ["x = a..b"]),
        ("x = 1 -- 1", {"query": "(_) @site", "if": {"site": "^--"}, "replacement": ""}, []),
    ],
)
def test_the_keys_of_a_rule(project, text, rule, results):
    assert edited(project, text, rule) == results


@pytest.mark.parametrize(
    ("predicate", "calls"),
    [
        ('#eq? @callee "f"', ["f(f)", "f(g)"]),
        ('#not-eq? @callee "f"', ["fg(f)", "g(1)"]),
        ("#eq? @callee @argument", ["f(f)"]),
        ('#any-of? @callee "g" "fg" "fgh"', ["fg(f)", "g(1)"]),
        ('#match? @callee "g$"', ["fg(f)", "g(1)"]),
        ('#kind-of? @argument "string" "number"', ["g(1)"]),
        ('#not-kind-of? @argument "number") (#match? @callee "g"', ["fg(f)"]),
    ],
)
def test_predicates(project, predicate, calls):
    query = f"((function_call name: (_) @callee arguments: (_ (_) @argument)) @site ({predicate}))"
    found = show(project, "f(f) f(g) fg(f) g(1)", {"query": query, "replacement": "x()"})
    assert [mutant["edits"][0]["original"] for mutant in found] == calls


def test_a_capture_of_several_nodes_spans_them(project):
    rule = {"query": '(arguments . (_) @site "," (_) @site .)', "replacement": "c"}
    assert edited(project, "f(a, b)", rule) == ["f(c)"]


def query(predicate):
    return {"query": f"((identifier) @site ({predicate}))", "replacement": "x"}


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (query("#eq? @site"), "own.yaml: #eq? takes a capture, then strings"),
        (query('#eq? "a" "b"'), "#eq? takes a capture, then strings"),
        (query("#match? @site @site"), "#match? takes a capture, then strings"),
        (query('#eq? @site @site "a"'), "#eq? takes a capture, then strings"),
        (query('#match? @site "("'), "missing"),
        (query('#is? @site "a"'), "own.yaml: unknown predicate #is?"),
        (
            {"query": "(none) @site\n(a)", "replacement": ""},
            "own.yaml: the grammar of lua allows no query at: none) @site\n",
        ),
        ({"query": CALL}, "own.yaml: own: the rule has no `replacement`, `swap` or `prompt`"),
        ({"replacement": "a"}, "the rule has no `query`, `shape` or `find`"),
        ({"query": CALL, "if": "a"}, "`if` and `unless` take patterns by capture"),
        ({"query": CALL, "unless": {"site": ["a"]}}, "the pattern for 'site' must be text"),
        ({"query": CALL, "if": {"site": "("}}, "missing"),
        ({"query": CALL, "together": "fiel"}, "unknown value 'fiel'. Did you mean 'file'?"),
        ({"query": CALL, "replacement": "a", "swop": {}}, "unknown key 'swop'"),
        ({"name": "own", "rules": ["a"]}, "a rule is a table of keys"),
        ({"name": "own", "severity": "hihg"}, "unknown severity 'hihg'. Did you mean 'high'?"),
        ({"name": "own", "category": None}, "category"),
        ({"name": "o w n"}, "an operator needs a `name` of letters, digits and dashes"),
    ],
)
def test_a_bad_rule_is_explained(project, rule, message):
    assert message in show(project, "f()", rule, status=2)


def test_an_operator_has_its_own_severity_and_languages(project):
    rule = {"find": "1", "replacement": "2"}
    found = show(
        project,
        {"a.lua": "x = 1", "b.js": "x = 1"},
        {"name": "first", "severity": "low", "language": "lua"} | rule,
        {"name": "second", "language": ["go", "js"], "category": "value"} | rule,
    )
    keys = ("file", "operator", "category", "severity")
    assert [tuple(each[key] for key in keys) for each in found] == [
        ("a.lua", "first", "logic", "low"),
        ("b.js", "second", "value", "medium"),
    ]


def test_equal_results_are_duplicates_and_the_widest_edit_comes_first(project):
    rules = [{"find": "b", "replacement": "x"}, {"find": "abc", "replacement": ["axc", "ayc"]}]
    assert edited(project, "abc()", *rules) == ["axc()", "ayc()", "axc() (duplicate)"]
    rules = [{"find": "bb", "replacement": "b"}, {"find": "(?<=b)b", "replacement": ["", "bb"]}]
    assert edited(project, "abb()", *rules) == ["ab()", "ab() (duplicate)", "abbb()"]


@pytest.mark.parametrize(
    ("rule", "ignored"),
    [
        ({"query": CALL}, [1, 2]),
        ({"query": CALL, "operators": ["other"]}, []),
        ({"query": CALL, "if": {"callee": "g"}, "operators": ["own"]}, [2]),
        ({"edit": r"^g\(«1→2»\)$"}, [2]),
        ({"edit": "«", "operators": ["other"]}, []),
        ({"edit": r"^ {60}«1→2» {60}$", "operators": ["own"]}, [4]),
    ],
)
def test_filters(project, rule, ignored):
    text = f"f(1)\ng(1)\r\nx = 1\ny ={' ' * 70}1{' ' * 70}\n"
    own = {"name": "own", "find": "1", "replacement": "2"}
    found = show(project, text, own, {"name": "filter"} | rule)
    assert [each["line"] for each in found if each["reason"] == "filter"] == ignored


def test_skip_comments_reach_so_far(project):
    text = """x = 1 -- sabot: skip-block
        -- sabot: skip-block[own, number]: why
        if x then
          x = 1
        end
        x = 1
        --[[ sabot: skip ]]

        x = {1,
          1}
        function f()
          -- sabot: skip-block
          x = {
            1}
          x = 1
        end
        -- sabot: skip-block"""
    found = show(project, text, {"find": "1", "replacement": "2"})
    assert [each["line"] for each in found if not each["reason"]] == [6, 10, 15]
    assert found[1]["reason"] == "skip comment: why"


FUNCTIONS = "function f() x = 1 g() y = 1 z = 2 end\nfunction g() x = 1 end\n"


@pytest.mark.parametrize(
    ("together", "groups"),
    [
        ("definition", [["a1", "a1"]]),
        ("file", [["a1", "a1", "a2"]]),
        ("project", [["a1", "a1", "a2", "b1"]]),
        ("calls", [["a1", "a2"], ["a2", "b1"]]),
    ],
)
def test_edits_that_go_together(project, together, groups):
    rule = {"find": r"\d", "replacement": "0", "together": together, "key": "${site}"}
    files = {"a.lua": FUNCTIONS, "b.lua": "function h() x = 1 xf() f_() g() end"}
    found = show(project, files, rule)

    def place(edit):
        return edit["file"][0] + str(files[edit["file"]].count("\n", 0, edit["start"]) + 1)

    assert [[place(edit) for edit in each["edits"]] for each in found] == groups
    assert len({each["id"] for each in found}) == len(found)
    assert {each["operator"] for each in found} == {"own"}


def test_what_does_not_go_together(project):
    rule = {"find": "1", "replacement": "0", "together": "file"}
    assert len(show(project, "x = 1\n" * 32, rule)[0]["edits"]) == 32
    assert not show(project, "x = 1\n" * 33, rule)
    assert not show(project, "x = 1 y = 1", rule | {"together": "project"})
    assert not show(project, "x = 11", rule | {"find": "11"}, rule | {"find": "1$"})
    assert edited(project, "x = 11", rule) == ["x = 00"]
    assert show(project, "x = 1\ny = 1 -- sabot: skip", rule)[0]["reason"] == "skip comment"


def test_ids_never_change(project):
    text = "function f()\r\n x = {1,\r\n1} y = {1,\r\n1} z = {1,\r\n1}\r\nend"
    rule = {"find": r"(?s){.*?}", "replacement": "{}"}
    ids = [each["id"] for each in show(project, text, rule)]
    assert ids == [each["id"] for each in show(project, text.replace("\r", ""), rule)]
    ids.append(show(project, text, rule | {"together": "file"})[0]["id"])
    assert (
        " ".join(each[:12] for each in ids) == "8542fcbe300a b6b0bebcf57c 51aaf0392a47 200f71026bb7"
    )


def test_definitions_have_the_names_around_them(project):
    text = "class A { m() { return [() => 1, 1]; function n() { 1; } } }\n1; function o() { 1; }"
    found = show(project, text, {"find": "1", "replacement": "2"}, name="a.js")
    assert [each["definition"] for each in found] == ["A.m", "A.m", "A.m.n", "", "o"]


def test_code_that_does_not_parse_is_left_alone(project):
    project.write({"a.lua": "x = true\ny = true )\n)) true ((\n"})
    result = project.sabot("show", "mutations", "--format=json", "--test-command=true")
    assert describe(json.loads(result.stdout)[0]).startswith("a.lua:1:")
    assert "a.lua:2 does not parse, so that part is not mutated" in result.stderr


LINES = "x = true\nx = true\nif x then\n  y = {\n    true}\nend\nx = true\n"


@pytest.mark.parametrize(
    ("reports", "kept"),
    [
        (["SF:p/a.lua\nDA:1,1\nDA:2,0\nDA:4,0\nDA:1,0\nDA:7"], [1, 7]),
        (["SF:p/a.lua\nDA:1,0\nDA:3,0\nDA:4,0.5\nSF:p/a.lua\nDA:1,1\nDA:2,0"], [1, 5, 7]),
        (["SF:p/a.lua\nDA:1,0\nDA:2,1\nDA:3,0", "SF: p/a.lua\nDA:1,1\nDA:2,0"], [1, 2, 7]),
        (["DA:2,0\nSF:p/a.lua\nDA:1,0"], [2, 5, 7]),
        (
            ["mode: set\np/a.lua:1.1,2.9 2 0\np/a.lua:7.1,7.2 1 0\np/a.lua:7.3,7.4 1 1"],
            [5, 7],
        ),
        (['{"files": {"p/a.lua": {"missing_lines": [1, 4], "executed_lines": [2]}}}'], [2, 7]),
        (
            [
                '\n<c><class filename="p/a.lua"><line number="1" hits="0"/>'
                '<line number="2" hits="3"/>'
                '<other number="7" hits="0"/></class></c>'
            ],
            [2, 5, 7],
        ),
        (
            [
                '<r><package name="p"><sourcefile name="a.lua">'
                '<line nr="2" ci="0"/></sourcefile></package></r>'
            ],
            [1, 5, 7],
        ),
    ],
)
def test_coverage_files(project, reports, kept):
    project.write({"p/a.lua": LINES, "xp/a.lua": LINES, "b.go": "package b\nvar x = true"})
    project.write({"unnamed.lua": LINES})
    project.write({f"report{number}": text for number, text in enumerate(reports)})
    names = json.dumps([f"report{number}" for number in range(len(reports))])
    flags = (f"--config.coverage_files={names}", "--operator=boolean", "--test-command=true")
    found = [each for each in project.json("show", "mutations", *flags) if not each["reason"]]
    assert [(each["file"], each["line"]) for each in found] == [
        ("b.go", 2),
        *(("p/a.lua", line) for line in kept),
    ]


@pytest.mark.parametrize(
    ("reported", "files"),
    [
        ("a.lua", ["a.lua"]),
        ("/far/p/a.lua", ["p/a.lua"]),
        ("/far/q/p/a.lua", ["q/p/a.lua"]),
        ("/far/r/a.lua", ["q/r/a.lua", "s/r/a.lua"]),
        ("/far/xp/a.lua", ["a.lua"]),
    ],
)
def test_a_report_names_the_files_that_end_most_like_its_own(project, reported, files):
    paths = ["a.lua", "p/a.lua", "q/p/a.lua", "q/r/a.lua", "s/r/a.lua"]
    project.write(dict.fromkeys(paths, "x = true") | {"report": f"SF:{reported}\nDA:1,1"})
    flags = ("--config.coverage_files=report", "--operator=boolean")
    found = project.json("show", "mutations", *flags)
    assert [each["file"] for each in found if not each["reason"]] == files


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n{", "report:2: "),
        ("<a></b>", "report"),
        ("SQLite format 3\0" + "x" * 200, "report is no database of coverage.py: "),
    ],
)
def test_a_damaged_coverage_file(project, text, message):
    project.write({"a.lua": LINES, "report": text})
    log = project.sabot("show", "mutations", "--config.coverage_files=report", status=2).stderr
    assert message in log
    assert "has no coverage" not in log


def test_samples_and_shards(project):
    def places(*flags):
        found = project.json("show", "mutations", "--operator=boolean", *flags)
        return [f"{each['file'][0]}{each['line']}" for each in found]

    project.write({"a.lua": "x = true\n" * 5, "b.lua": "x = true -- sabot: skip\nx = true\n"})
    assert places("--max-mutants=3") == ["a1", "a4", "b2"]
    assert places("--max-mutants=3", "--seed=7") != ["a1", "a4", "b2"]
    assert "b1" not in places("--max-mutants=9")
    assert [each[0] for each in places("--config.per_file=2")] == ["a", "a", "b"]
    assert places("--shard=1/3") == ["a1", "a4", "b1"]
    assert places("--shard=3/3") == ["a3", "b2"]


def test_an_id_may_be_any_unique_beginning(project):
    project.write({"a.lua": "x = true\n" * 20})
    ids = [each["id"] for each in project.json("show", "mutations", "--operator=boolean")]
    common = max("0123456789abcdef", key=[each[0] for each in ids].count)
    assert project.json("show", "mutation", ids[3][:9].upper())["id"] == ids[3]
    assert (
        f"ids begin with '{common}'" in project.sabot("show", "mutation", common, status=2).stderr
    )
    assert "no mutant has the id 'xyz'" in project.sabot("show", "mutation", "xyz", status=2).stderr


def test_the_names_of_languages(project):
    project.write({"a.cs": "", "b.tsx": "", "c.ts": ""})
    for name, files in (("C#", ["a.cs"]), ("c#", ["a.cs"]), ("TypeScript", ["b.tsx", "c.ts"])):
        assert project.json("show", "files", name, "--test-command=true") == files
    log = project.sabot("show", "files", "Rusty", status=2).stderr
    assert "unknown language 'Rusty'. Did you mean 'rust'?" in log


def test_a_skip_comment_in_plain_text(project):
    text = "1 sabot: skip-block\nsabot: skip[own]\n1\n1\n"
    flags = ["--config.lang.text.include=a.txt"]
    found = show(project, text, {"find": "1", "replacement": "2"}, name="a.txt", flags=flags)
    assert [each["reason"] for each in found] == ["skip comment", "skip comment", None]


def test_a_template_that_does_not_apply_leaves_the_others(project):
    rule = {"find": "a", "replacement": ["${none}", "a", "${site+1}", "b"]}
    assert edited(project, "a()", rule) == ["b()"]
    assert edited(project, "x(a)()", {"find": r"\(a\)", "replacement": "b"}) == ["x b()"]


def test_a_mutant_is_shown_within_its_function(project):
    inner = "  function g() {\n    return true;\n  }"
    outer = f"function f() {{\n{inner}\n  return true;\n}}"
    project.write({"a.js": f"first();\n{outer}\nx = true; // here\nfunction h() {{}}\n"})
    mutants = project.json("show", "mutations", "--operator=boolean")
    for mutant, code in zip(mutants, (inner, outer, "x = true; // here"), strict=True):
        shown = project.sabot("show", "mutation", mutant["id"], "--format=markdown").stdout
        assert f"```javascript\n{code}\n```" in shown


def test_mutants_of_several_edits_are_made_and_made_again(project):
    rule = {"name": "own", "category": "logic", "find": "1", "replacement": "22"}
    test = "grep -hv ^--sabot a.lua b.lua | xargs | grep -qx -e 'x=1 y=1 z=1' -e 'x=22 y=22 z=22'"
    project.write({"own.yaml": json.dumps(rule | {"together": "project"})})
    project.write({"a.lua": "x=1 y=1\n", "b.lua": "z=1\n"})
    flags = ("--config.plugins=own.yaml", "--operator=own,number", f"--test-command={test}")
    for _ in range(2):
        summary = project.json("run", *flags)["summary"]
        assert (summary["survived"], summary["killed"]) == (1, 6)
        assert summary["score"] == pytest.approx(6 / 7)
    assert project.json("verify")["checked"] == 7
