"""The runners for Node's test frameworks. tests/oracle.py found the fixtures' verdicts."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from conftest import expected, slow
from oracle import FIXTURES, link_packages

FRAMEWORKS = ["vitest", "jest", "mocha", "node"]
# For what the frameworks' agents share.
QUICK_FIRST = ["mocha", *map(slow, ["node", "vitest", "jest"])]
EVERY_VERSION = [
    *((each, "newest") for each in FRAMEWORKS),
    *(slow(each, "oldest") for each in FRAMEWORKS[:3]),
]
AGE = "exports.isAdult = (age) => age >= 18;\n"
ENDING = "exports.check = (count) => count > 1 && process.exit(1);\n"
BOUNDARY = ("--operator", "comparison-boundary,comparison-negation")


def run_fixture(project, fixture, framework, packages="newest"):
    command = json.loads((FIXTURES / fixture / "oracle.json").read_text())["commands"][framework]
    link_packages(project.copy(fixture).root, packages)
    log = project.sabot("run", "--test-command", command).stderr
    assert project.verdicts() == expected(fixture, framework)
    assert f"{framework} runner" in log
    assert "Warning" not in log
    return Counter(each["runner"] for each in project.manifest["mutants"])


def small_project(project, framework, tests, source=AGE, script=None, packages="newest"):
    """`tests` has `it`, `assert`, and the source as `own`."""
    command = {"vitest": "vitest run --globals", "node": "node --test"}.get(framework, framework)
    head = (
        'const { it } = globalThis.it ? globalThis : require("node:test");\n'
        'const assert = require("node:assert"), fs = require("node:fs");\n'
        'const own = require("../own.js");\n'
    )
    manifest = json.dumps({"scripts": {"test": script or command}})
    project.write({"package.json": manifest, "own.js": source, "test/own.test.js": head + tests})
    link_packages(project.root, packages)
    return project


def results(project, *keys):
    return [tuple(each[key] for key in keys) for each in project.manifest["mutants"]]


@pytest.mark.parametrize(
    ("framework", "packages"),
    [slow(*each) if each[0] in ("jest", "node") else each for each in EVERY_VERSION],
)
def test_modules_and_state(project, framework, packages):
    runners = run_fixture(project, "js-modules", framework, packages)
    assert runners["command"] <= 3
    assert {each["status"] for each in project.mutants_in("never")} == {"uncovered"}
    assert "steps" in {each["reason"] for each in project.mutants_in("total")}


@pytest.mark.toolchains
def test_vitest_4(project):
    assert run_fixture(project, "js-modules", "vitest", "previous")["command"] <= 3


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_code_that_is_hard_to_instrument(project, framework):
    assert run_fixture(project, "js-shapes", framework)["command"] <= 2


@pytest.mark.parametrize(("framework", "packages"), EVERY_VERSION)
def test_threads_skips_retries_and_hooks(project, framework, packages):
    assert run_fixture(project, "js-edges", framework, packages)["command"] <= 1
    assert project.manifest["mutants"][0]["reason"] == "load"


@pytest.mark.toolchains
@pytest.mark.parametrize("framework", ["vitest", "jest"])
def test_a_frameworks_own_features(project, framework):
    link_packages(project.copy(f"js-{framework}").root, "newest")
    snapshots = {path: path.read_bytes() for path in project.root.glob("test/*/*.snap")}
    assert f"{framework} runner" in project.sabot("run").stderr
    assert project.verdicts() == expected(f"js-{framework}", framework)
    assert {path: path.read_bytes() for path in snapshots} == snapshots
    assert project.json("verify", "--sample", "4")["disagreements"] == 0


def test_the_snapshots_of_nodes_runner(project):
    tests = 'it("keeps", (t) => t.assert.snapshot(own.isAdult(19)));'
    snapshot = {"test/own.test.js.snapshot": "exports[`keeps 1`] = `\ntrue\n`;\n"}
    small_project(project, "node", tests).write(snapshot).sabot("run", *BOUNDARY)
    assert results(project, "status", "runner") == [("survived", "node"), ("killed", "node")]


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_a_suite_that_cannot_run_twice_in_one_process(project, framework):
    tests = """it("claims", () => {
        Object.defineProperty(fs, "claim", { value: {} });
        assert(own.isAdult(19));
    });"""
    small_project(project, framework, tests).sabot("run", *BOUNDARY)
    assert results(project, "status", "runner") == [("survived", framework), ("killed", framework)]


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_flaky_tests_and_a_fixed_port(project, framework):
    tests = """
        it("fails late", () => {
            const count = `${process.env.FIXTURE_OUTSIDE}/count`;
            if (own.isAdult(18) && !fs.existsSync(count)) return;
            fs.appendFileSync(count, ".");
            assert(fs.statSync(count).size % 5 === 0);
        });
        it("listens", async () => {
            const server = require("node:net").createServer();
            await new Promise((done, fail) => {
                server.on("error", fail).listen(process.env.FIXTURE_PORT, "127.0.0.1", done);
            });
            await new Promise((done) => setTimeout(() => server.close(done), 30));
            assert(own.isAdult(19));
        });
        it("finds a free port", async () => {
            const server = require("node:net").createServer();
            const listen = (port) => new Promise((done) => server.listen(port, "127.0.0.1", done));
            await listen(0);
            const { port } = server.address();
            await new Promise((done) => server.close(done));
            await listen(port);
            server.close();
        });"""
    small_project(project, framework, tests)
    log = project.sabot("run", *BOUNDARY, f"--config.writable={project.outside}").stderr
    assert results(project, "status") == [("survived",), ("killed",)]
    assert project.left_out() == {"test/own.test.js > fails late": "flaky"}
    assert "1 test, such as test/own.test.js > listens: run one at a time" in log


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_a_test_that_reads_the_source_kills_nothing(project, framework):
    tests = f"""
        it("reads", () => assert.equal(fs.readFileSync("own.js", "utf8"), {json.dumps(AGE)}));
        it("checks", () => assert(own.isAdult(19)));"""
    small_project(project, framework, tests).sabot("run", *BOUNDARY)
    assert results(project, "status") == [("survived",), ("killed",)]
    assert project.left_out() == {"test/own.test.js > reads": "fails on a harmless edit"}


@pytest.mark.parametrize("framework", ["mocha", "node"])
def test_code_that_runs_after_the_last_test(project, framework):
    source = "exports.start = () => setTimeout(() => { if (2 < 1) throw new Error(); }, 50);"
    small_project(project, framework, 'it("starts", () => void own.start());', source)
    project.sabot("run", *BOUNDARY)
    assert results(project, "status", "runner") == [("survived", framework), ("killed", "command")]


@pytest.mark.parametrize("framework", [slow("vitest"), "mocha"])
def test_a_global_constant_keeps_its_host(project, framework):
    source = f"""if (!globalThis.IS_LATE)
        Object.defineProperty(globalThis, "IS_LATE", {{ value: process.pid > 1 }});
    {AGE}"""
    tests = """it("checks", () => {
        fs.appendFileSync(`${process.env.FIXTURE_OUTSIDE}/hosts`, `${process.pid} `);
        assert(IS_LATE && own.isAdult(19));
    });"""
    small_project(project, framework, tests, source)
    options = (*BOUNDARY, "--no-cache", "--workers=1", f"--config.writable={project.outside}")
    project.sabot("run", "own.js:3", *options)
    assert results(project, "status") == [("survived",), ("killed",)]
    assert len(set((project.outside / "hosts").read_text().split())) == 1
    project.sabot("run", "own.js:2", *options)
    assert results(project, "status", "runner") == [("survived", framework), ("killed", framework)]


def test_async_storages_do_not_pile_up(project):
    tests = """it("stores", () => {
        const { AsyncLocalStorage } = require("node:async_hooks");
        const carried = new AsyncLocalStorage().run(1, () => Reflect.ownKeys(Promise.resolve()));
        fs.appendFileSync(`${process.env.FIXTURE_OUTSIDE}/counts`, `${carried.length} `);
        assert(own.isAdult(19));
    });"""
    writable = f"--config.writable={project.outside}"
    small_project(project, "mocha", tests).sabot("run", *BOUNDARY, "--workers=1", writable)
    counts = (project.outside / "counts").read_text().split()
    assert len(counts) > 4
    assert len(set(counts)) == 1


@pytest.mark.parametrize("packages", ["newest", slow("oldest")])
def test_jests_context_is_put_back(project, packages):
    tests = """it("finds nothing of the last trial", () => {
        const mock = jest.fn();
        mock();
        expect(mock.mock.invocationCallOrder).toEqual([1]);
        expect([[].left, global.left, process.env.LEFT, expect.left].join("")).toBe("");
        expect(setTimeout.clock).toBe(undefined);
        Array.prototype.left = global.left = process.env.LEFT = "over";
        expect.extend({ left: () => ({ pass: true }) });
        jest.useFakeTimers();
        fs.appendFileSync(`${process.env.FIXTURE_OUTSIDE}/hosts`, `${process.pid} `);
        assert(own.isAdult(19));
    });"""
    small_project(project, "jest", tests, packages=packages)
    project.sabot("run", *BOUNDARY, "--workers=1", f"--config.writable={project.outside}")
    assert results(project, "status", "runner") == [("survived", "jest"), ("killed", "jest")]
    assert len(set((project.outside / "hosts").read_text().split())) == 1


@pytest.mark.toolchains
def test_a_global_set_up_is_undone(project):
    mark = project.outside / "mark"
    jest = {"globalSetup": "./scripts/up.js", "globalTeardown": "./scripts/down.js"}
    small_project(project, "jest", 'it("checks", () => assert(own.isAdult(19)));').write({
        "jest.config.json": json.dumps(jest),
        "scripts/up.js": f'module.exports = () => require("fs").appendFileSync("{mark}", "+");',
        "scripts/down.js": f'module.exports = () => require("fs").appendFileSync("{mark}", "-");',
    })  # fmt: skip
    log = project.sabot("run", *BOUNDARY, f"--config.writable={project.outside}").stderr
    assert "jest has a global set-up" in log
    assert mark.read_text().count("+") == mark.read_text().count("-")


@pytest.mark.parametrize("framework", ["node", *map(slow, FRAMEWORKS[:3])])
def test_a_function_that_minds_its_switches(project, framework):
    source = AGE + "exports.isChild = function (age) { return age < 13; };\n"
    tests = """it("runs elsewhere", () => {
        assert(require("node:vm").runInNewContext(`(${own.isChild})(12)`) && own.isAdult(19));
    });"""
    log = small_project(project, framework, tests, source).sabot("run", *BOUNDARY).stderr
    assert "if the code at own.js:2" in log
    assert results(project, "status", "runner") == [
        *[("survived", framework), ("killed", framework)],
        *[("survived", "command"), ("killed", "command")],
    ]


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_the_reference_leaves_out_the_same_tests(project, framework):
    source = "exports.Person = class extends Boolean { constructor(age) { super(age >= 18); } };"
    tests = f"""
        const {{ describe }} = globalThis.it ? globalThis : require("node:test");
        describe("a (person)", () => {{
            it("reads", () => assert.equal(fs.readFileSync("own.js").length, {len(source)}));
            it("checks", () => assert(new own.Person(19).valueOf()));
        }});"""
    small_project(project, framework, tests, source).sabot("run", *BOUNDARY)
    assert list(project.left_out().values()) == ["fails on a harmless edit"]
    assert results(project, "status") == [("survived",), ("killed",)]
    assert project.json("verify")["disagreements"] == 0


def test_no_verdict_if_a_test_cannot_be_left_out_alone(project):
    tests = f"""
        it("twin", () => assert.equal(fs.readFileSync("own.js", "utf8").length, {len(ENDING)}));
        it("twin", () => own.check(0));"""
    small_project(project, "mocha", tests, ENDING).sabot("run", *BOUNDARY, status=4)
    assert results(project, "status") == [("survived",), ("error",)]


@pytest.mark.parametrize(
    ("framework", "script"),
    [
        slow(
            "vitest",
            "vitest --globals --sequence.shuffle --coverage.enabled --coverage.thresholds.100",
        ),
        slow(
            "jest", 'jest --randomize --coverage --coverageThreshold=\'{"global":{"lines":100}}\''
        ),
        slow("mocha", "c8 --100 mocha --parallel"),
        ("node", "c8 --100 node --test --test-concurrency=2"),
    ],
)
def test_gates_parallel_workers_and_random_order(project, framework, script):
    tests = "".join(f'it("{age}", () => assert(own.isAdult({age})));' for age in (19, 20, 21))
    source = AGE + "exports.unused = () => {\n  return 1;\n};\n"
    small_project(project, framework, tests, source, script).sabot("run", *BOUNDARY)
    assert results(project, "status", "runner") == [("survived", framework), ("killed", framework)]
    assert project.json("verify")["disagreements"] == 0


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_a_mutant_that_leaves_a_process(project, framework):
    source = """exports.start = (note) => {
        const isLoose = false;
        if (!isLoose) return;
        const options = { detached: true, stdio: "ignore" };
        const child = require("node:child_process").spawn("sleep", ["20"], options);
        child.unref();
        require("node:fs").appendFileSync(note, `${child.pid} `);
    };"""
    tests = 'it("starts", () => own.start(`${process.env.FIXTURE_OUTSIDE}/left`));'
    small_project(project, framework, tests, source)
    project.sabot("run", "own.js:2", "--operator=boolean", f"--config.writable={project.outside}")
    assert results(project, "status") == [("survived",)]
    left = (project.outside / "left").read_text().split()
    assert left
    assert not [pid for pid in left if Path("/proc", pid).exists()]


def test_a_mutant_that_skips_a_running_test(project):
    tests = 'it("checks", function () { if (!own.isAdult(18)) this.skip(); });'
    small_project(project, "mocha", tests).sabot("run", *BOUNDARY)
    assert results(project, "status") == [("survived",), ("survived",)]


@pytest.mark.parametrize(("framework", "option"), [("mocha", "timeout"), ("jest", "testTimeout")])
def test_a_timeout_comes_early_only_if_nothing_else_can(project, framework, option):
    """Waiting for this timeout would end the last mutant by sabot's time limit."""
    source = """const { execFile } = require("node:child_process");
        const [pauses, fetches, drops] = [false, false, false];
        exports.pause = (done) => (pauses ? setTimeout(done, 800).unref() : done());
        exports.fetch = (done) => (fetches ? execFile("sleep", ["0.8"], () => done()) : done());
        exports.drop = (done) => drops || done();"""
    tests = "for (const name in own) it(name, (done) => void own[name](done));"
    small_project(project, framework, tests, source, f"{framework} --{option} 100000")
    project.sabot("run", "--operator=boolean")
    assert results(project, "status") == [("survived",), ("survived",), ("killed",)]


def test_a_kill_under_mocha_does_not_load_the_other_files(project):
    slow_to_load = "for (const end = Date.now() + 40; Date.now() < end; );\nit('passes', () => {});"
    small_project(project, "mocha", 'it("minds", () => assert(own.isAdult(18)));')
    project.write({f"test/{name}.test.js": slow_to_load for name in "abcdef"})
    project.env["G_MESSAGES_DEBUG"] = "sabot"
    log = project.sabot("run", "--operator=comparison-boundary").stderr
    assert results(project, "status", "runner") == [("killed", "mocha")]
    assert set(re.findall(r"tests=(\w+) result=failed", log)) == {"1"}


def test_mocha_keeps_its_turns_between_tests(project):
    source = """exports.count = (left, done) =>
        left > 0 ? setImmediate(exports.count, left - 1, done) : done();"""
    tests = """let isDone = false;
        it("starts", () => void own.count(1, () => (isDone = true)));
        it("finds it done", () => assert(isDone));"""
    small_project(project, "mocha", tests, source).sabot("run", "--operator=comparison-boundary")
    assert results(project, "status", "runner") == [("survived", "mocha")]
    assert project.json("verify")["disagreements"] == 0


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_a_mutant_that_eats_memory_or_files(project, framework):
    source = """
        exports.fill = (isEndless) => {
            const kept = [];
            for (let i = 0; isEndless && i < 40; i++) kept.push(Buffer.alloc(2 ** 26, 1));
            if (isEndless) require("node:fs").rmSync("data.txt");
        };
        exports.isOff = false;
        exports.isOn = true;"""
    tests = 'it("fills", () => { own.fill(own.isOff); assert(fs.existsSync("data.txt")); });'
    small_project(project, framework, tests, source).write({"data.txt": ""})
    project.sabot("run", "--operator", "boolean", "--workers=1")
    assert results(project, "status", "reason") == [("timeout", "memory"), ("survived", None)]


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.toolchains
def test_a_function_of_thousands_of_lines(project, framework):
    body = "".join(f"  if (n === {n}) return true;\n" for n in range(3000))
    tests = 'it("finds", () => assert(own.find(2999)));'
    small_project(project, framework, tests, f"exports.find = (n) => {{\n{body}}};\n")
    project.sabot("run", "--operator", "boolean")
    assert Counter(results(project, "status")) == {("uncovered",): 2999, ("killed",): 1}


@pytest.mark.parametrize(
    "check", ["tsc && mocha -r ts-node/register/transpile-only", "mocha -r ts-node/register"]
)
@pytest.mark.toolchains
def test_type_errors_are_invalid(project, check):
    if "transpile-only" in check:
        project.env["TS_NODE_COMPILER_OPTIONS"] = '{"target": "es2022", "rootDir": "."}'
    project.write({
        "package.json": json.dumps({"scripts": {"test": f"{check} test/*.ts"}}),
        "tsconfig.json": '{"compilerOptions": {"strict": true, "noEmit": true, "types": []}}',
        "own.ts": "export const size = (a?: string): number => (a?.length ?? 0) + 1;",
        "test/own.ts": """
            import { size } from "../own";
            declare const it: Function;
            it("counts", () => { if (size("a") !== 2) throw new Error(); });
        """,
    })  # fmt: skip
    link_packages(project.root, "newest")
    project.sabot("run", "--operator", "optional-chaining,arithmetic-operator")
    assert results(project, "status", "runner") == [("invalid", "mocha"), ("killed", "mocha")]
    assert project.json("verify")["disagreements"] == 0


@pytest.mark.toolchains
def test_the_type_check_of_vitest(project):
    project.write({
        "package.json": '{"scripts": {"test": "vitest --typecheck"}}',
        "tsconfig.json": '{"compilerOptions": {"strict": true, "types": []}, "files": ["own.ts"]}',
        "own.ts": "export const size = (a?: string): number => a?.length ?? 0;",
        "own.test-d.ts": 'import { it } from "vitest"; it("has types", () => {});',
        "own.test.ts": 'import { it } from "vitest"; import "./own"; it("loads", () => {});',
    })  # fmt: skip
    link_packages(project.root, "newest")
    project.sabot("run", "--operator", "optional-chaining,number")
    assert results(project, "status") == [("invalid",), ("uncovered",), ("uncovered",)]
    assert project.json("verify")["disagreements"] == 0


@pytest.mark.parametrize("kind", ["module", "commonjs"])
@pytest.mark.parametrize("script", ["tsx --test", "mocha --import=tsx"])
def test_typescript_through_a_loader(project, script, kind, tmp_path_factory):
    # tsx makes a socket there, whose path has to be short.
    project.env["TMPDIR"] = str(tmp_path_factory.mktemp("t"))
    project.write({
        "package.json": json.dumps({"type": kind, "scripts": {"test": f"{script} test/*.ts"}}),
        "own.ts": "export const isAdult = (age: number): boolean => age >= 18;",
        "test/own.ts": """
            import assert from "node:assert";
            import { isAdult } from "../own.js";
            import test from "node:test";
            const it = globalThis.it ?? test;
            it("checks", () => assert(isAdult(19)));
        """,
    })  # fmt: skip
    link_packages(project.root, "newest")
    project.sabot("run", *BOUNDARY)
    runner = "mocha" if "mocha" in script else "node"
    assert results(project, "status", "runner") == [("survived", runner), ("killed", runner)]


@pytest.mark.parametrize(
    ("script", "shop"),
    [
        ("npm test --workspaces", "node --test"),
        slow("pnpm -r test", "vitest --globals"),
        slow("yarn workspaces run test", "jest"),
        slow("lerna run test", "mocha shop.test.js"),
    ],
)
def test_a_monorepo(project, script, shop):
    workspace = {"scripts": {"test": script}, "workspaces": ["packages/*"]}
    project.write({
        "package.json": json.dumps(workspace),
        "packages/age/package.json": '{"name": "age", "scripts": {"test": "c8 mocha"}}',
        "packages/age/index.js": AGE,
        "packages/age/test/a.js": 'it("loads", () => require("../index.js"));',
        "packages/shop/package.json": json.dumps({"name": "shop", "scripts": {"test": shop}}),
        "packages/shop/shop.test.js": """
            const { it } = globalThis.it ? globalThis : require("node:test");
            it("sells", () => require("assert")(require("age").isAdult(19)));
        """,
    })  # fmt: skip
    link_packages(project.root, "newest")
    (project.root / "node_modules/age").symlink_to(project.root / "packages/age")
    project.sabot("run", *BOUNDARY)
    killer = "packages/shop/shop.test.js > sells"
    assert results(project, "status", "killed_by") == [("survived", []), ("killed", [killer])]
    assert project.json("verify")["disagreements"] == 0


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("node own.js && mocha", "the test command also runs `node own.js`"),
        ("node --test --test-name-pattern=checks", "has the option --test-name-pattern"),
    ],
)
def test_an_unknown_set_up_gets_the_reference(project, script, line):
    tests = 'it("checks", () => assert(own.isAdult(19)));'
    assert line in small_project(project, "", tests, script=script).sabot("run", *BOUNDARY).stderr
    assert results(project, "status", "runner") == [("survived", "command"), ("killed", "command")]


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_no_score_if_the_tests_load_the_real_tree(project, framework):
    tests = f'it("checks", () => assert(require("{project.root}/own.js").isAdult(19)));'
    assert "absolute path" in small_project(project, framework, tests).sabot("run", status=4).stderr


@pytest.mark.parametrize("framework", QUICK_FIRST)
def test_a_failing_baseline(project, framework):
    small_project(project, framework, 'it("is wrong", () => assert(own.isAdult(1)));')
    assert "is wrong" in project.sabot("run", status=3).stderr


@pytest.mark.parametrize("framework", QUICK_FIRST)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_sources_as_people_save_them(project, encoding, framework):
    project.root /= "a földer"
    source = "// é\r\nexports.isAdult = (age) =>\r\n\t'é' && age >=\r\n\t\t18;".encode(encoding)
    tests = 'it("checks", () => assert(own.isAdult(19)));'
    small_project(project, framework, tests, source).sabot("run", *BOUNDARY)
    assert results(project, "status", "runner") == [("survived", framework), ("killed", framework)]
