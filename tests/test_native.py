"""The runners that compile once. tests/oracle.py found the fixtures' verdicts."""

import re
from collections import Counter
from pathlib import Path

import pytest

from conftest import expected, slow

BOUNDARY = "--operator=comparison-boundary,comparison-negation"
ADULT = {
    "go": "func isAdult(age int) bool { return age >= 18 }\n",
    "cargo": "pub fn is_adult(age: u8) -> bool { age >= 18 }\n",
    "cc": "int is_adult(int age) { return age >= 18; }\n",
}
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(own C)
add_executable(own_test own.c tests/own_test.c)
enable_testing()
"""
C_HEADERS = ("assert", "stdio", "stdlib", "string", "unistd", "arpa/inet", "sys/stat")


def go_project(project, source, tests, imports=""):
    """`tests` has the bodies of the tests by their names."""
    functions = "".join(
        f"func Test{name}(t *testing.T) {{ {body} }}\n" for name, body in tests.items()
    )
    names = "; ".join(f'"{name}"' for name in ["testing", *imports.split()])
    files = {"own.go": "package own\n" + source, "go.mod": "module own\ngo 1.21\n"}
    return project.write(files | {"own_test.go": f"package own\nimport ({names})\n{functions}"})


def cargo_project(project, source, tests):
    functions = "".join(f"#[test] fn {name}() {{ {body} }}\n" for name, body in tests.items())
    manifest = '[package]\nname = "own"\nedition = "2021"\n[lib]\ntest = false\ndoctest = false\n'
    files = {"Cargo.toml": manifest, "src/lib.rs": source}
    return project.write(files | {"tests/all.rs": "use own::*;\n" + functions})


def c_project(project, source, tests):
    head = (
        "".join(f"#include <{name}.h>\n" for name in C_HEADERS) + "int is_adult(int), run(int);\n"
    )
    cases = "".join(
        f'if (!strcmp(words[1], "{name}")) {{ {body} }}\n' for name, body in tests.items()
    )
    listed = "".join(f"add_test(NAME {name} COMMAND own_test {name})\n" for name in tests)
    main = f"{head}int main(int count, char **words) {{\n{cases}return 0; }}\n"
    return project.write(
        {"CMakeLists.txt": CMAKE + listed, "own.c": source, "tests/own_test.c": main}
    )


def results(project):
    return [(each["status"], each["runner"]) for each in project.manifest["mutants"]]


def run_fixture(project, fixture, runner, absent):
    """`absent` matches the mutants that are not compiled in. Returns those with their own build."""
    log = project.sabot("run").stderr
    wanted = {key: side for key, side in expected(fixture).items() if not re.match(absent, key)}
    assert project.verdicts() == wanted
    assert f"{runner} runner" in log
    assert "Warning" not in log
    mutants = project.manifest["mutants"]
    assert any(each["reason"] == "not compiled in" for each in mutants) == (absent != "$")
    return {each["definition"] for each in mutants if each["runner"] == "command"}


def test_go(project):
    assert run_fixture(project.copy("go-traps"), "go-traps", "go", "other_plan9") <= {
        "",
        "Most",
        "Split",
    }
    assert {each["status"] for each in project.mutants_in("Never")} == {"uncovered"}
    assert "steps" in {each["reason"] for each in project.mutants_in("Total")}
    assert ["far :: TestShapes"] in [each["killed_by"] for each in project.mutants_in("IsFar")]


def test_rust(project):
    assert run_fixture(project.copy("rust-traps"), "rust-traps", "cargo", "src/lib.rs:6[34]:") == {
        "",
        "is_on",
        "upto",
    }
    assert {each["status"] for each in project.mutants_in("never")} == {"uncovered"}
    assert "steps" in {each["reason"] for each in project.mutants_in("total")}


@pytest.mark.parametrize(
    ("tool", "compiler"), [("cmake", "gcc"), slow("make", "gcc"), slow("cmake", "clang")]
)
def test_c(project, tool, compiler):
    project.copy("c-traps").env["CC"] = compiler
    if tool == "make":
        (project.root / "CMakeLists.txt").unlink()
    assert run_fixture(project, "c-traps", "cc", "shop.c:45:") == {""}
    assert {each["status"] for each in project.mutants_in("never")} == {"uncovered"}
    assert "steps" in {each["reason"] for each in project.mutants_in("total")}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.toolchains
def test_cpp_with_googletest(project, compiler):
    project.copy("cpp-traps").env["CXX"] = compiler
    assert run_fixture(project, "cpp-traps", "cc", "$") == {"is_on"}
    killers = {name for each in project.mutants_in("Counter.add") for name in each["killed_by"]}
    assert killers <= {"shop_test :: Shop.FindsItAdded", "shop_test :: Shop.Shapes"}


@pytest.mark.toolchains
def test_meson_and_catch2(project):
    project.write({
        "meson.build": "project('own', 'cpp')\ntest('own', executable('t', 'own.cpp', 'test.cpp'))",
        "own.cpp": ADULT["cc"],
        "test.cpp": """
            #define CATCH_CONFIG_MAIN
            #include <catch2/catch.hpp>
            int is_adult(int);
            TEST_CASE("idles") {}
            TEST_CASE("old, [and] *wise*") { REQUIRE(is_adult(19)); }
        """,
    }).sabot("run", BOUNDARY)  # fmt: skip
    assert results(project) == [("survived", "cc"), ("killed", "cc")]
    assert project.manifest["mutants"][1]["killed_by"] == ["t :: old, [and] *wise*"]


def flaky_go(project):
    late = """path := os.Getenv("FIXTURE_OUTSIDE") + "/count"
        count, err := os.ReadFile(path)
        if isAdult(18) && err != nil { return }
        os.WriteFile(path, append(count, 0), 0o600)
        if len(count)%5 != 4 { t.Fail() }"""
    listens = """server, err := net.Listen("tcp", "127.0.0.1:"+os.Getenv("FIXTURE_PORT"))
        if err != nil || !isAdult(19) { t.FailNow() }
        time.Sleep(time.Second / 10); server.Close()"""
    go_project(project, ADULT["go"], {"_late": late, "Listens": listens}, "net os time")


def flaky_cargo(project):
    late = """let path = std::env::var("FIXTURE_OUTSIDE").unwrap() + "/count";
        let count = std::fs::read(&path).map_or(0, |bytes| bytes.len());
        if is_adult(18) && count == 0 { return }
        std::fs::write(path, vec![0; count + 1]).unwrap();
        assert_eq!(count % 5, 4);"""
    listens = """let port = std::env::var("FIXTURE_PORT").unwrap();
        let _server = std::net::TcpListener::bind(format!("127.0.0.1:{port}")).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(is_adult(19));"""
    cargo_project(project, ADULT["cargo"], {"late": late, "listens": listens})


def flaky_cc(project):
    late = """struct stat seen = {0};
        assert(!chdir(getenv("FIXTURE_OUTSIDE")));
        if (stat("count", &seen) && is_adult(18)) return 0;
        fputc(0, fopen("count", "a"));
        return seen.st_size % 5 != 4;"""
    listens = """struct sockaddr_in here = {AF_INET, htons(atoi(getenv("FIXTURE_PORT"))),
                                   {htonl(INADDR_LOOPBACK)}};
        assert(!chdir(getenv("FIXTURE_OUTSIDE")));
        if (bind(socket(AF_INET, SOCK_STREAM, 0), (void *)&here, sizeof here))
            return mkdir("collided", 0700), 1;
        for (int i = 0; i < 30 && access("collided", F_OK); i++) usleep(100000);
        assert(is_adult(19));"""
    c_project(project, ADULT["cc"], {"late": late, "listens": listens})


@pytest.mark.parametrize("write", [slow(flaky_go), slow(flaky_cargo), flaky_cc])
def test_a_flaky_test_and_a_fixed_port(project, write):
    write(project)
    log = project.sabot("run", BOUNDARY, f"--config.writable={project.outside}").stderr
    assert [status for status, _ in results(project)] == ["survived", "killed"]
    assert [(name[-4:], why) for name, why in project.left_out().items()] == [("late", "flaky")]
    assert "one at a time" in log


@pytest.mark.parametrize("runner", [slow("go"), slow("cargo"), "cc"])
def test_a_test_that_knows_a_line_kills_nothing(project, runner):
    if runner == "go":
        source = 'import "runtime"\nfunc line() int { _, _, n, _ := runtime.Caller(0); return n }\n'
        tests = {"Line": "if line() != 3 || !isAdult(18) { t.Fail() }"}
        go_project(project, source + ADULT["go"], tests | {"Old": "if !isAdult(19) { t.Fail() }"})
    elif runner == "cargo":
        source = "pub fn line() -> u32 { line!() }\n" + ADULT["cargo"]
        tests = {"knows": "assert!(line() == 1 && is_adult(18))", "old": "assert!(is_adult(19))"}
        cargo_project(project, source, tests)
    else:
        tests = {"line": "assert(run(0) == 1 && is_adult(18));", "old": "assert(is_adult(19));"}
        c_project(project, "int run(int n) { return __LINE__; }\n" + ADULT["cc"], tests)
    project.sabot("run", BOUNDARY)
    assert results(project) == [("survived", runner), ("killed", runner)]
    assert list(project.left_out().values()) == ["fails on a harmless edit"]
    checks = project.json("verify")
    assert (checks["checked"], checks["disagreements"]) == (2, 0)


def test_mutants_that_do_harm(project):
    source = """#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        void run(int n) {
            for (int i = 0; n > 1 && i != 40; i++) memset(malloc(1<<26), 1, 1<<26), usleep(9000);
            for (int i = 0; n > 1 && i != 900; i++) printf("%1000000d", i), usleep(999);
            if (n > 1) *(int *)0 = 1;
            if (n > 1) remove("../data.txt");
            if (n > 1) system("setsid sleep 60 & echo $! > $FIXTURE_OUTSIDE/left");
        }"""
    c_project(project, source, {"runs": 'run(1); return access("../data.txt", R_OK);'})
    before = project.write({"data.txt": ""}).files()
    limits = ("--workers=1", f"--config.writable={project.outside}")
    project.sabot("run", "--operator=comparison-boundary", *limits)
    found = [each["reason"] or each["status"] for each in project.manifest["mutants"]]
    assert found == ["memory", "output", "killed", "killed", "survived"]
    assert not Path("/proc", (project.outside / "left").read_text().strip()).exists()
    assert project.files() == before
    assert not list(project.temporary.iterdir())


@pytest.mark.parametrize("compiler", ["cc", slow("clang")])
@pytest.mark.parametrize("flags", ["", slow("-include stdio.h")])
def test_equivalent_survivors(project, compiler, flags):
    source = """#include "one.h"
        static int most;
        void raise_most(void) { most++; }
        int run(int a) { int one = ONE; return a * one; }
        int is_adult(int age) { return age * (most + 1) >= 18; }"""
    c_project(project, source, {"both": "assert(run(2) == 2 && is_adult(19));"})
    project.write({"one.h": "enum { ONE = 1 };"}).env |= {"CC": compiler, "CFLAGS": flags}
    command = ("run", "own.c:4-5", "--operator=comparison-boundary,arithmetic-operator")
    project.sabot(*command)
    found = [each["reason"] or each["status"] for each in project.manifest["mutants"]]
    assert found == ["equivalent", "survived", "killed", "survived"]
    assert project.manifest["mutants"][0]["runner"] == "cc"
    checks = project.json("verify")
    assert (checks["checked"], checks["disagreements"]) == (4, 0)
    assert "Nothing has changed" in project.sabot(*command).stderr


def test_the_checks_of_a_function_read_its_headers_precompiled(project):
    source = "#include <stdio.h>\nint is_adult(int age) { return age >= 18; }"
    c_project(project, source, {"adult": "assert(is_adult(19));"})
    log = project.outside / "log"
    with_compiler(project, f'gcc "$@" -H -fsyntax-only 2>>{log} >&2', option="-S")
    project.sabot("run", "--operator=comparison-boundary", f"--config.writable={project.outside}")
    assert re.search(r"^! .*\.gch$", log.read_text(), re.M)
    assert "stdio.h" not in log.read_text()


@pytest.mark.parametrize("name", ["own.c", slow("own.h")])
def test_a_mutant_that_reads_what_it_has_not_set_gets_its_own_build(project, name):
    source = """#include <stdlib.h>
        int run(int base) {
            char *end, *text = "12";
            long number = strtol(text, &end, base);
            return end > text ? number : 0;
        }"""
    c_project(project, '#include "own.h"', {"runs": "assert(run(10) == 12);"})
    project.write({"own.h": "", name: source}).sabot("run")
    mutants = project.manifest["mutants"]
    apart = {each["edits"][0]["original"] for each in mutants if each["runner"] == "command"}
    assert apart == {"&end"}
    assert project.json("verify")["disagreements"] == 0


def test_a_test_that_fails_once_beside_a_survivor_kills_nothing(project):
    once = """path := os.Getenv("FIXTURE_OUTSIDE") + "/failed"
        if seen == 0 && os.Mkdir(path, 0o700) == nil { t.Fail() }"""
    source = ADULT["go"] + "var seen = -1\n"
    go_project(project, source, {"Notes": "if !isAdult(18) { seen = 0 }", "Once": once}, "os")
    project.sabot("run", "--operator=comparison-boundary", f"--config.writable={project.outside}")
    assert (project.outside / "failed").exists()
    assert results(project) == [("flaky", "go")]


def test_a_survivor_that_reads_the_clock_gets_its_own_build(project):
    source = """#include <time.h>
        int run(int last) { return clock() >= last; }
        """
    tests = {"both": "assert(run(-1) && is_adult(19));"}
    c_project(project, source + ADULT["cc"], tests).sabot("run", BOUNDARY)
    assert results(project) == [
        *(("survived", "command"), ("killed", "cc")),
        *(("survived", "cc"), ("killed", "cc")),
    ]


def test_a_program_that_needs_what_another_leaves(project):
    tests = {
        "writes": 'fputc(is_adult(18), fopen("left", "w"));',
        "reads": 'assert(fgetc(fopen("left", "r")) == 1);',
    }
    c_project(project, ADULT["cc"], tests).sabot("run", "--operator=comparison-boundary")
    assert results(project) == [("killed", "cc")]


def test_a_generator_that_the_build_runs(project):
    c_project(project, ADULT["cc"], {"checks": '\n#include "made.h"\n'})
    cmake = project.root / "CMakeLists.txt"
    cmake.write_text(
        cmake.read_text()
        + """add_executable(maker own.c tests/maker.c)
        add_custom_command(OUTPUT made.h COMMAND maker > made.h DEPENDS maker)
        target_sources(own_test PRIVATE made.h)
        target_include_directories(own_test PRIVATE ${CMAKE_BINARY_DIR})"""
    )
    maker = """#include <stdio.h>
        int is_adult(int);
        int main() { printf("assert(%d);", is_adult(18)); }"""
    project.write({"tests/maker.c": maker}).sabot("run", "--operator=comparison-boundary")
    assert results(project) == [("killed", "command")]


@pytest.mark.parametrize("tool", [slow("cmake"), "make"])
def test_a_function_that_minds_its_switches(project, tool):
    source = """#define SAYS(code) (sizeof #code)
        int is_adult(int age) { return age >= 18; }
        int run(int n) { return SAYS(n > 1 ? 2 : 3); }"""
    tests = {"both": "assert(is_adult(18) && run(0) == 14);"}
    c_project(project, source, tests)
    if tool == "make":
        (project.root / "CMakeLists.txt").unlink()
        project.write({"Makefile": b"test:\n\tcc own.c tests/own_test.c -o own\n\t./own both\n"})
    log = project.sabot("run", "--operator=comparison-boundary").stderr
    assert results(project) == [("killed", "cc"), ("killed", "command")]
    assert "The tests fail if the code at own.c:3" in log


def with_compiler(project, script, option="-c"):
    """`script` runs before each call that has the option."""
    path = project.outside / "own-cc"
    path.write_text(f'#!/bin/sh\ncase "$*" in *{option}\\ *) {script} ;; esac\nexec gcc "$@"\n')
    path.chmod(0o755)
    project.env["CC"] = str(path)
    return project


@pytest.mark.parametrize(
    ("runner", "first"),
    [("cc", "test"), slow("cc", "all"), slow("command", "test"), slow("command", "all")],
)
def test_a_build_that_was_up_to_date_gets_the_time_that_it_needs(project, runner, first):
    rules = {"test": "test: own\n\t./own\n", "all": "all: own\n"}
    makefile = rules.pop(first) + rules.popitem()[1] + "own: own.o\nown.o: own.h\n"
    source = '#include "own.h"\nint main(void) { return LIMIT > 18; }'
    project.write({"Makefile": makefile.encode(), "own.h": "#define LIMIT 18", "own.c": source})
    with_compiler(project, "sleep 0.6").tool("make")
    project.sabot("run", "own.h", f"--runner={runner}", "--config.timeout_min_seconds=0.3")
    assert results(project) == [("killed", "command"), ("survived", "command")]


def test_the_test_command_does_not_compile_what_the_build_has(project):
    makefile = b"all: own\ntest: own more\n\t./own && ./more\nown: own.o\nmore: more.o\n"
    project.write({
        "Makefile": makefile + b"own.o more.o: own.h\n",
        "own.h": "#define LIMIT 18",
        "own.c": '#include "own.h"\nint main(void) { return LIMIT > 18; }',
        "more.c": '#include "own.h"\nint main(void) { return LIMIT < 18; }',
    }).tool("make", "test")  # fmt: skip
    log = project.outside / "log"
    with_compiler(project, f'echo "$(cat own.h) $*" >>{log}')
    project.sabot("run", "own.h", "--runner=command", f"--config.writable={project.outside}")
    assert results(project) == [("killed", "command")] * 2
    compiled = re.findall(r"LIMIT 19 -c -o (\S+)", log.read_text())
    assert compiled == ["own.o", "more.o"]


def test_a_mutant_that_does_not_link(project):
    source = "#define MAX(a, b) (a > b ? a : b)\nint main(void) { return MAX(1, 2) - 2; }"
    project.write({"own.c": source, "Makefile": b"test:\n\tcc -std=c89 own.c && ./a.out\n"})
    log = project.sabot("run", "own.c:2", "--operator=arithmetic-operator").stderr
    assert results(project) == [("invalid", "command"), ("killed", "cc")]
    assert "instrumented" not in log


@pytest.mark.parametrize("line_end", ["\n", slow("\r\n")])
def test_a_macro_with_a_comment_in_it(project, line_end):
    source = "#define AT_MOST(a, b) do { \\\n /* Why */ \\\n if (a > b) a = b; \\\n} while (0)\n"
    source += (
        "static int most = 99;\nint is_adult(int age) { AT_MOST(age, most); return age >= 18; }"
    )
    c_project(project, source.replace("\n", line_end).encode(), {"old": "assert(is_adult(19));"})
    project.sabot("run", BOUNDARY)
    assert results(project) == [("survived", "cc"), ("killed", "cc")]


def test_a_function_whose_end_the_parser_mistakes(project):
    source = """int is_adult(int age) {
            int years = 0;
            while (age-- > 0) {
                if (age > 200) {
                }
        #ifndef YOUNG
                else if (age > 100) {
                }
        #endif
                else if (*&age >= 0) {
                    years++;
                }
            }
        #if 0
        #endif
            return years >= 18;
        }"""
    c_project(project, source, {"adult": "assert(is_adult(18) && !is_adult(0));"})
    assert "instrumented" not in project.sabot("run", "--operator=body-removal").stderr
    assert {runner for _, runner in results(project)} == {"command"}


def test_blocks_with_conditions_and_macro_loops_get_switches(project):
    source = """#define REPEAT(i, n) for (int i = 0; i < n; i++)
        int run(int n) {
            switch (n) {
            case 1: /* a comment
                       of two lines */
                REPEAT(i, 2) { n *= 3; }
                break; // and one more
        #ifdef NEVER
            case 2: return nothing;
        #else
            case 3: return 4;
        #endif
            case 5: return 5;
            }
            return n;
        }
        int is_adult(int age) { return __LINE__; }"""
    tests = {
        "arms": "assert(run(1) == 9 && run(3) == 4 && run(5) == 5);",
        "line": "assert(is_adult(0) == 17);",
    }
    log = c_project(project, source, tests).sabot("run", "--operator=arm-removal").stderr
    assert "Warning" not in log
    assert [(each["line"], each["status"]) for each in project.manifest["mutants"]] == [
        (4, "killed"),
        (9, "ignored"),
        (11, "killed"),
        (13, "survived"),
    ]
    assert {runner for _, runner in results(project)} == {"cc"}


@pytest.mark.toolchains
def test_rounds_that_grow_a_deadlock_and_a_wait_that_ends(project):
    source = """import (_ "net"; "sync"; "time")
        var lock sync.Mutex
        func grow(n int) (text string) { for n > 0 { text += "."; n /= 2 }; return }
        func twice(n int) { lock.Lock(); if n > 1 { lock.Lock() }; lock.Unlock() }
        func wait(n int) { if n > 1 { lock.Lock(); time.AfterFunc(3e9, lock.Unlock); twice(0) } }"""
    go_project(project, source, {"All": "twice(1); grow(1); wait(1)"})
    project.sabot("run", "--operator=comparison-boundary")
    found = [each["reason"] or each["status"] for each in project.manifest["mutants"]]
    assert found == ["cpu", "time", "survived"]


@pytest.mark.toolchains
def test_a_constant_that_leads_to_a_deadlock_or_a_wait(project):
    source = """import (_ "net"; "sync"; "time")
        const twice, waits = 1 > 1, 2 > 2
        var lock sync.Mutex
        func run() {
            if twice || waits { lock.Lock() }
            if waits { time.AfterFunc(3e9, lock.Unlock) }
            lock.Lock()
        }"""
    go_project(project, source, {"All": 'run(); _ = os.Getenv("TWO")[2]'}, "os").env["A_B"] = "a b"
    command = "--test-command=TWO=$A_B go test -count=1"
    project.sabot("run", "own.go:3", "--operator=comparison-boundary", command)
    assert results(project) == [("timeout", "command"), ("survived", "command")]


def test_a_function_of_thousands_of_lines(project):
    body = "".join(f"if (age == {n}) return 0;\n" for n in range(200, 3200))
    source = f"int is_adult(int age) {{\n{body}return age >= 18; }}"
    c_project(project, source, {"adult": "assert(is_adult(18));"})
    project.sabot("run", "own.c:2990-3002", BOUNDARY)
    assert set(results(project)) == {("killed", "cc")}


def test_a_source_as_people_save_it(project):
    source = "\r\n".join(
        ["/* Gr\xf6\xdfe */", "int is_adult(int age) {", "\treturn age >=", "18; }"]
    )
    c_project(project, source.encode("latin-1"), {"adult": "assert(is_adult(19));"})
    project.sabot("run", BOUNDARY)
    assert results(project) == [("survived", "cc"), ("killed", "cc")]


@pytest.mark.toolchains
def test_code_that_only_the_tests_turn_on(project):
    source = '#[cfg(feature = "extra")] ' + ADULT["cargo"] + "pub fn other() -> bool { 1 > 2 }"
    manifest = cargo_project(project, source, {"old": "assert!(is_adult(19))"}).root / "Cargo.toml"
    more = '[features]\nextra = []\n[dev-dependencies]\nown = { path = ".", features = ["extra"] }'
    manifest.write_text(manifest.read_text() + more)
    project.sabot("run", "--operator=comparison-negation")
    assert results(project) == [("killed", "cargo"), ("uncovered", "cargo")]


@pytest.mark.toolchains
def test_whole_rust_functions_are_replaced(project):
    source = """use std::{borrow::Cow, cmp::Ordering, collections::HashSet};
        #[derive(Default)] pub struct Own(u8);
        pub struct Other(u8);
        impl Own { pub fn new() -> Self { Own(1) } }
        impl Other { pub fn new() -> Self { Other(1) } }
        pub fn set() -> HashSet<u8> { HashSet::from([1]) }
        pub fn slice(all: &[u8]) -> &[u8] { all }
        pub fn text(all: &str) -> Cow<'_, str> { all.into() }
        pub fn pair() -> (u8, Option<u8>) { (1, None) }
        pub fn order() -> Ordering { Ordering::Less }
        pub fn parse(all: &str) -> Result<f64, std::num::ParseFloatError> { all.parse() }"""
    cargo_project(project, source, {"calls": "Own::new();"}).sabot("run", "--operator=body-removal")
    found = [(each["line"], each["status"]) for each in project.manifest["mutants"]]
    assert found == [(4, "survived"), *((line, "uncovered") for line in range(6, 12))]


@pytest.mark.toolchains
def test_gos_package_variables(project):
    entries = "".join(f'"key number {n}": {n},\n' for n in range(1, 30))
    source = (
        f'import "math/big"\nvar one = big.NewInt(7)\nvar all = map[string]int{{\n{entries}"": 0}}'
    )
    go_project(project, source, {"Both": 'if one.Int64() != 7 || all[""] != 0 { t.Fail() }'})
    project.sabot("run", "own.go:3", "own.go:33", "--operator=number,string")
    assert Counter(results(project)) == {
        ("killed", "go"): 2,
        ("invalid", "go"): 1,
        ("survived", "go"): 2,
    }


@pytest.mark.toolchains
def test_gos_cache_does_not_grow_with_each_mutant(project):
    counts = """entries, _ := filepath.Glob(os.Getenv("GOCACHE") + "/*/*")
        path := os.Getenv("FIXTURE_OUTSIDE") + "/counts"
        file, _ := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
        if a+b != 5 { fmt.Fprintln(file, len(entries)) }"""
    go_project(project, "const a, b = 2, 3\n", {"Counts": counts}, "fmt os path/filepath")
    project.sabot("run", "--operator=number", "--workers=1", f"--config.writable={project.outside}")
    found = (project.outside / "counts").read_text().split()
    assert set(results(project)) == {("survived", "command")}
    assert len(found) > 2
    assert max(map(int, found)) <= int(found[0])


def test_a_project_that_does_not_compile(project):
    go_project(project, ADULT["go"] + "var a int = nothing\n", {"Adult": "isAdult(1)"})
    assert "undefined: nothing" in project.sabot("run", BOUNDARY, status=3).stderr


@pytest.mark.parametrize(
    ("command", "runner", "build"),
    [
        ("go test -tags 'a b' -run X ./a", "go", "go build -o /dev/null -tags 'a b' ./..."),
        ("go test ./... && ./check", "command", "go build ./..."),
    ],
)
def test_which_commands_get_the_runner(project, command, runner, build):
    settings = go_project(project, ADULT["go"], {}).json(
        "show", "config", "--test-command", command
    )
    assert (settings["runner"], settings["build_command"]) == (runner, build)


def test_many_tests_of_a_program_that_starts_slowly_are_watched_in_batches(project):
    tests = {f"N{number:02}": "" for number in range(60)}
    tests["N40"] = "if !isAdult(18) { t.Fail() }"
    go_project(project, ADULT["go"], tests).write({
        "start_test.go": """
            package own
            import ("os"; "time")
            func init() { if os.Args[len(os.Args)-1] == "-test.list=." { time.Sleep(time.Second) } }
        """,
    }).sabot("run", BOUNDARY)  # fmt: skip
    assert results(project) == [("killed", "go")] * 2
    (reach,) = project.manifest["reaches"]
    assert 40 in reach
    assert 1 < len(reach) < 20
