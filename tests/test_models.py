"""Bugs, opinions and tests from a model, whose service is scripted."""

import json
import re
import shutil
import threading
import time

import pytest

from oracle import free_port
from scripted_model import KEY, URL_VARIABLES, CutOff, Raw, ScriptedModel
from test_junit import small_project as java_project
from test_native import ADULT, cargo_project, go_project
from test_node import small_project as node_project

pytestmark = pytest.mark.usefixtures("one_core")

SOURCE = "def is_adult(age):\n    return age >= 18\n"
TESTS = "from own import *\n\n\ndef test_old():\n    assert is_adult(30) and not is_adult(3)\n"
BOUNDARY = "--operator=comparison-boundary"
BOTH = "--operator=comparison-boundary,creative-logic"
CLAUDE = "--provider=claude"


def bug(*edits, category="logic"):
    keys = ("original", "replacement", "file")
    return {"category": category, "edits": [dict(zip(keys, each, strict=False)) for each in edits]}


ONE_BUG = {"bugs": [bug(("age >= 18", "18 <= age < 99"))]}


@pytest.fixture
def model(project):
    project.write({"own.py": SOURCE, "test_own.py": TESTS})
    server = ScriptedModel(project)
    yield server
    server.shutdown()
    server.server_close()


def creative(project):
    return [
        ([edit["replacement"] for edit in each["edits"]], each["status"])
        for each in project.manifest["mutants"]
        if each["category"] == "creative"
    ]


def test_without_a_provider_nothing_is_sent(project, model):
    model.will_say(ONE_BUG)
    project.sabot("run", BOTH)
    assert "--provider" in project.sabot("judge", status=2).stderr
    assert model.asked == []


@pytest.mark.parametrize("provider", URL_VARIABLES)
def test_each_protocol_and_where_its_key_goes(project, model, provider):
    key = URL_VARIABLES[provider][1]
    spy = f"""
        import os
        def test_has_no_key():
            assert {key!r} not in os.environ
    """
    model.will_say(f"Here it is:\n```json\n{json.dumps(ONE_BUG)}\n```")
    project.write({"test_spy.py": spy}).env["G_MESSAGES_DEBUG"] = "sabot"
    run = project.sabot("run", BOTH, f"--provider={provider}", "--model=strong")
    assert creative(project) == [(["18 <= age < 99"], "survived")]
    assert "350 tokens spent (300 in, of which 200 cached; 50 out)" in run.stderr
    (asked,) = model.asked
    assert asked.body["model"] == "strong"
    if provider == "claude":
        assert (asked.path, asked.headers["x-api-key"]) == ("/v1/messages", KEY)
        assert project.json("verify")["disagreements"] == 0
        assert asked.body["system"][0]["cache_control"] == {"type": "ephemeral"}
    else:
        assert (asked.path, asked.headers["authorization"]) == (
            "/chat/completions",
            f"Bearer {KEY}",
        )
    assert ('"enum": ["logic"]' in json.dumps(asked.body)) == (provider == "local")
    assert ("max_completion_tokens" in asked.body) == (provider == "openai")
    kept = [path.read_bytes() for path in (project.root / ".sabot").rglob("*") if path.is_file()]
    assert KEY.encode() not in b"".join([*kept, run.stdout.encode(), run.stderr.encode()])


def test_a_projects_settings_cannot_name_the_host(project, model):
    model.will_say(ONE_BUG)
    elsewhere = f"http://127.0.0.1:{model.server_port}/elsewhere"
    project.write(
        {"sabot.toml": f'llm.provider = "claude"\nenv.ANTHROPIC_BASE_URL = "{elsewhere}"'}
    )
    project.sabot("run", BOTH)
    assert [asked.path for asked in model.asked] == ["/v1/messages"]
    project.write({"sabot.toml": f'llm.provider = "claude"\nllm.url = "{elsewhere}"'})
    assert "llm.url" in project.sabot("run", BOTH, status=2).stderr


def test_only_bugs_that_apply_parse_and_are_new_are_kept_and_they_come_again(project, model):
    bugs = [
        bug(("age >= 21", "age")),
        bug(("age >= 18", "age >= (18")),
        bug(("age >= 18", "age > 18")),
        bug(("18", "18")),
        bug(("18", "17"), category="unheard of"),
        bug(("age >= 18", "age in (18, 19)")),
        bug((">= 18", "in (18, 19)")),
        {"category": "logic", "edits": 7},
    ]
    model.will_say({"bugs": bugs})
    options = (BOTH, CLAUDE, "--config.llm.bugs_per_function=9")
    project.sabot("run", *options)
    assert creative(project) == [(["age in (18, 19)"], "killed")]
    first = project.manifest["mutants"]
    (project.outside / "first.json").write_text(json.dumps(project.manifest))
    project.write({"own.py": SOURCE + "# The end.\n"})
    assert "0 tokens spent" in project.sabot("run", *options, "--no-cache").stderr
    assert project.manifest["mutants"] == first
    assert project.json("verify")["checked"] == len(first)
    assert [each["status"] for each in project.json("show", "mutations", BOTH)] == [
        "killed",
        "survived",
    ]
    shutil.rmtree(project.root / ".sabot")
    project.write({"own.py": "# The beginning.\n" + SOURCE}).sabot(
        "replay", project.outside / "first.json"
    )
    assert creative(project) == [(["age in (18, 19)"], "killed")]
    assert len(model.asked) == 1


def test_a_bug_across_files(project, model):
    caller = "from own import is_adult\ndef may_vote(age):\n    return is_adult(age)\n"
    across = bug(("is_adult(age)", "is_adult(age + 1)"), ("18", "19", "own.py"))
    model.will_say(lambda asked: {"bugs": [across] if "may_vote" in asked.text else []})
    tests = "from vote import may_vote\ndef test_it(): assert may_vote(18) and not may_vote(17)"
    project.write({"vote.py": caller, "test_own.py": tests})
    project.sabot("run", "--operator=creative-logic", CLAUDE)
    ((replacements, status),) = creative(project)
    assert (sorted(replacements), status) == (["19", "is_adult(age + 1)"], "survived")


def test_an_operator_with_a_prompt(project, model):
    rules = """
        language: python
        operators:
          - name: other-limit
            category: boundary
            query: (integer) @site
            prompt: Give a limit that is often mistaken for ${site}.
    """
    model.will_say({"replacements": ["21", "18", "99"]})
    project.write({"own.yaml": rules, "sabot.toml": 'plugins = ["own.yaml"]'})
    project.sabot("run", "--operator=other-limit", CLAUDE)
    found = [(m["edits"][0]["replacement"], m["status"]) for m in project.manifest["mutants"]]
    assert found == [("21", "survived"), ("99", "killed")]
    assert [asked.text.splitlines()[0] for asked in model.asked] == [
        "Give a limit that is often mistaken for 18."
    ]


def test_troubles_that_pass_are_waited_out(project, model):
    times = []

    def at_last(_):
        times.append(time.monotonic())
        return Raw(429, headers={"retry-after": 1}) if len(times) == 1 else Raw(529)

    model.will_say(at_last, at_last, Raw(200, '{"content": [', length=99), ONE_BUG)
    assert "Warning" not in project.sabot("run", BOTH, CLAUDE).stderr
    assert times[1] - times[0] >= 1
    assert creative(project) == [(["18 <= age < 99"], "survived")]


@pytest.mark.parametrize(
    ("answer", "requests", "said"),
    [
        (Raw(500, "down"), 4, "answers 500: down"),
        (Raw(401, f'{{"error": {{"message": "{KEY} is wrong"}}}}'), 1, "[the key] is wrong"),
        (Raw(429, '{"error": {"code": "insufficient_quota"}}'), 1, "answers 429"),
        (Raw(307, headers={"location": "/elsewhere"}), 1, "answers 307"),
        (CutOff(json.dumps(ONE_BUG)), 1, "1 of no use"),
        ("I would {rather} not.", 1, "1 of no use"),
        (None, 0, "gives no answer"),
    ],
)
def test_a_bad_service_costs_no_other_result(project, model, answer, requests, said):
    model.will_say(answer)
    if answer is None:
        project.env["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{free_port()}"
    assert said in project.sabot("run", BOTH, CLAUDE).stderr
    assert len(model.asked) == requests
    assert [each["operator"] for each in project.manifest["mutants"]] == ["comparison-boundary"]


def test_the_budget_holds_for_requests_at_once(project, model):
    under_way, most, lock = [0], [0], threading.Lock()

    def costs_all_it_may(asked):
        with lock:
            under_way[0] += 1
            most[0] = max(most[0], under_way[0])
        time.sleep(0.2)
        with lock:
            under_way[0] -= 1
        usage = {"input_tokens": 900, "output_tokens": asked.body["max_tokens"]}
        return Raw(200, json.dumps({"content": [{"text": "{}"}], "usage": usage}))

    model.will_say(costs_all_it_may)
    project.write({f"more{number}.py": SOURCE for number in range(5)})
    log = project.sabot("run", BOTH, CLAUDE, "--token-budget=10000").stderr
    assert (len(model.asked), most[0]) == (2, 2)
    assert "7800 tokens spent" in log
    assert "budget of 10000 tokens" in log


def test_an_opinion_lowers_the_rank_and_counts_only_once_accepted(project, model):
    source = SOURCE + "def larger(a, b):\n    if a:\n        return a if a > b else b\n"
    project.write({"own.py": source, "test_own.py": TESTS + "    assert larger(1, 2) == 2\n"})
    project.sabot("run", BOUNDARY)
    twin, other = project.json("find")
    assert twin["definition"] == "larger"
    model.will_say(
        lambda asked: {
            "reasoning": f"So says {asked.body['model']}.",
            "verdict": "equivalent" if "larger" in asked.text else "different",
        }
    )
    models = ("--model=strong", "--config.llm.cheap_model=cheap")
    assert "opinion of the model strong" in project.sabot("judge", CLAUDE, *models).stdout
    assert [asked.body["model"] for asked in model.asked] == ["cheap", "strong", "cheap"]
    assert [(each["id"], each["opinion"]["reasoning"]) for each in project.json("find")] == [
        (other["id"], "So says cheap."),
        (twin["id"], "So says strong."),
    ]
    assert project.manifest["summary"]["survived"] == 2

    assert "--reason" in project.sabot("accept", other["id"], status=2).stderr
    project.sabot("accept", twin["id"][:8])
    assert project.manifest["summary"]["survived"] == 1
    project.sabot("run", BOUNDARY)
    assert project.mutants_in("larger")[0]["reason"].endswith("So says strong. (said by strong)")
    project.sabot("accept", twin["id"], "--undo")
    assert project.mutants_in("larger")[0]["status"] in {"survived", "pending"}

    project.sabot("accept", twin["id"], "--reason=Equal ones are the same.")
    project.write({"own.py": source.replace("if a:", "if b:")}).sabot("run", BOUNDARY)
    assert project.manifest["summary"]["survived"] == 2


def test_notes_that_someone_has_edited(project, model):
    (survivor,) = project.json("run", BOUNDARY)["mutants"]
    project.sabot("accept", survivor["id"], "--reason=Größe")
    path = project.root / ".sabot/state/notes.jsonl"
    line = json.dumps(json.loads(path.read_bytes()), sort_keys=True, ensure_ascii=False)
    path.write_bytes(f"<<<<<<< ours\r\n {line}\r\n=======\r\n>>>>>>> theirs".encode("utf-8-sig"))
    assert project.json("show", "mutations", BOUNDARY)[0]["reason"].endswith(": Größe")
    for text, cause in (f"\n{line},".encode(), "jsonl:2: "), (line.encode("latin-1"), "not UTF-8"):
        path.write_bytes(text)
        assert cause in project.sabot("accept", survivor["id"], "--undo", status=2).stderr
        assert path.read_bytes() == text


def written(body, name="test_new", file="test_own.py"):
    return {"file": file, "code": f"\n\ndef {name}():\n    {body}\n"}


GOOD = written("assert is_adult(18)")


def test_a_written_test_is_tried_again_and_handed_over_as_a_patch(project, model):
    project.write({"test_own.py": TESTS.replace("\n", "\r\n").encode()}).commit()
    project.sabot("run", BOUNDARY)
    before = project.files()
    model.will_say(written("assert is_adult(17), 'not at 17'"), GOOD)
    (survivor,) = project.json("write-tests", CLAUDE)["survivors"]
    assert (survivor["outcome"], survivor["attempts"]) == ("written", 2)
    assert "def test_old" in model.asked[0].text
    assert re.search("AssertionError: not at 17", model.asked[1].text)
    assert project.files() == before
    project.tool("git", "apply", "--check", ".sabot/reports/tests.patch")

    project.sabot("write-tests", CLAUDE, "--write")
    assert len(model.asked) == 2
    text = (TESTS + GOOD["code"]).replace("\n", "\r\n")
    assert (project.root / "test_own.py").read_bytes() == text.encode()
    assert project.json("run", BOUNDARY)["summary"]["killed"] == 1


FLAKY = """path = __import__("pathlib").Path(__import__("os").environ["FIXTURE_OUTSIDE"], "count")
    with path.open("a") as file: file.write(".")
    assert is_adult(18) and path.stat().st_size % 4"""


@pytest.mark.parametrize(
    ("answer", "flaw"),
    [
        (written("assert is_adult(19)"), "pass with the mutant too"),
        (written("assert open('own.py').read().endswith('>= 18\\n')"), "reads the source"),
        (written(FLAKY), "flaky|at times|steadily|fail"),
        (GOOD | {"code": "\nis_adult = lambda age: age == 18" + GOOD["code"]}, "test_old"),
        (written("assert is_adult(18)", file="own.py"), "not the path of a test file"),
        (written("assert is_adult(18)", file="../test_up.py"), "not the path of a test file"),
    ],
)
def test_a_written_test_that_is_thrown_away(project, model, answer, flaw):
    project.sabot("run", BOUNDARY)
    before = project.files()
    model.will_say(answer, "No more.")
    writable = f"--config.writable={project.outside}"
    result = project.json("write-tests", CLAUDE, "--write", writable)
    assert (result["survivors"][0]["outcome"], result["patch"]) == ("failed", "")
    assert re.search(flaw, model.asked[1].text.partition("What was wrong")[2])
    assert project.files() == before


def in_node(project):
    node_project(project, "node", 'it("old", () => assert(own.isAdult(30)));\n')
    bodies = (
        'fs.readFileSync("own.js", "utf8").includes(">= 18")',
        'String(own.isAdult) === "(age) => age >= 18"',
        "own.isAdult(18)",
    )
    return "test/own.test.js", [f'it("new", () => assert({body}));' for body in bodies]


def in_go(project):
    go_project(
        project, ADULT["go"], {"Old": "if !isAdult(30) || os.Args == nil { t.Fail() }"}, "os"
    )
    bodies = (
        'text, _ := os.ReadFile("own.go"); string(text[len(text)-8:]) != ">= 18 }\\n"',
        '!isAdult("18")',
        "!isAdult(18)",
    )
    form = "func TestNew(t *testing.T) {{ if {} {{ t.Fail() }} }}"
    return "own_test.go", [form.format(body) for body in bodies]


def in_rust(project):
    cargo_project(project, ADULT["cargo"], {"old": "assert!(is_adult(30))"})
    bodies = (
        'std::fs::read_to_string("src/lib.rs").unwrap().ends_with(">= 18 }\\n")',
        'include_str!("../src/lib.rs").ends_with(">= 18 }\\n")',
        "is_adult(18)",
    )
    return "tests/all.rs", [f"#[test] fn new() {{ assert!({body}) }}" for body in bodies]


def in_java(project):
    java_project(project, "@Test public void old() { assertTrue(Own.isAdult(30)); }")
    bodies = (
        'Files.readString(Path.of("src/main/java/Own.java")).contains(">= 18")',
        "Own.isAdult(19)",
        "Own.isAdult(18)",
    )
    form = """import java.nio.file.*; public class NewTest {{
        @org.junit.Test public void fresh() throws Exception {{
            org.junit.Assert.assertTrue({}); }} }}"""
    return "src/test/java/NewTest.java", [form.format(body) for body in bodies]


@pytest.mark.parametrize("write", [in_node, in_go, in_rust, in_java])
@pytest.mark.toolchains
def test_written_tests_under_other_runners(project, model, write):
    for name in ("own.py", "test_own.py"):
        (project.root / name).unlink()
    file, codes = write(project)
    project.sabot("run", BOUNDARY)
    model.will_say(*({"file": file, "code": code} for code in codes))
    (survivor,) = project.json("write-tests", CLAUDE, "--write")["survivors"]
    assert (survivor["outcome"], survivor["attempts"]) == ("written", 3)
    assert re.search("the source", model.asked[1].text.partition("What was wrong")[2])
    assert project.json("run", BOUNDARY)["summary"]["killed"] == 1
