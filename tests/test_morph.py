"""`sabot morph`. In the fixtures, a comment names what may be renamed or flipped on its line."""

import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

from conftest import TOOLS
from oracle import FIXTURES, REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")

TSC = TOOLS / "node-dev/node_modules/.bin/tsc"
HELLO = "src/main/java/demo/Hello.java"
ADD = "def add(a, b):\n    total = a + b\n    if total:\n        return total\n    return 0\n"
# These two builds mind the name of a variable.
GRADLE = """plugins { id 'java' }
compileJava.doLast {
    if (file('src/main/java/demo/Hello.java').text.contains('greeting_mt'))
        throw new GradleException('error: greeting_mt is no name of ours')
}
"""
PLUGIN = """<build><plugins><plugin><artifactId>maven-antrun-plugin</artifactId>
  <version>3.2.0</version><executions><execution><phase>compile</phase>
  <goals><goal>run</goal></goals><configuration><target>
    <fail message="greeting_mt is no name of ours"><condition><resourcecontains
      resource="src/main/java/demo/Hello.java" substring="greeting_mt"/></condition></fail>
  </target></configuration></execution></executions></plugin></plugins></build></project>"""


def variants_of(project, name):
    shutil.copy(FIXTURES / "morph" / name, project.root)
    return project.json("morph", name, "--all", "--list")


def edited(text, variant):
    for edit in reversed(variant["edits"]):
        text = text[: edit["start"]] + edit["replacement"].encode() + text[edit["end"] :]
    return text


def as_packages(project, name, folder):
    """The original and each variant in a package of its own, for one call of a compiler."""
    text = (FIXTURES / "morph" / name).read_bytes()
    texts = [text, *(edited(text, each) for each in variants_of(project, name))]
    for number, own in enumerate(texts):
        own = own.replace(b"package scopes", b"package v%d" % number)
        project.write({f"{folder}/v{number}/{name}": own})
    return [f"v{number}" for number in range(len(texts))]


def assert_all_the_same(output, count):
    assert list(Counter(output.splitlines()).values()) == [count]


@pytest.mark.parametrize("name", sorted(path.name for path in (FIXTURES / "morph").iterdir()))
def test_only_safe_places_are_candidates(project, name):
    text = (FIXTURES / "morph" / name).read_bytes()
    found = Counter()
    for variant in variants_of(project, name):
        edit = next(e for e in variant["edits"] if not text[: e["start"]].endswith(b"@param "))
        line = text[: edit["start"]].count(b"\n") + 1
        if variant["operator"] == "flip-if":
            found[line, "flips"] += 1
        elif variant["operator"].startswith("rename"):
            found[line, edit["original"]] += 1
    marked = Counter(
        (line, word)
        for line, code in enumerate(text.decode().splitlines(), 1)
        for mark in re.findall(r"(?://|#) (?:renames |(?=flips))(.*)", code)
        for word in re.findall(r"\w+", mark)
    )
    assert found == marked


@pytest.mark.parametrize(("name", "tool"), [("scopes.py", "python"), ("scopes.js", "node")])
def test_each_variant_of_a_script_prints_the_same(project, name, tool):
    count = len(variants_of(project, name))
    flags = ("--all", "--build-command=true", f"--compare={tool} {name}")
    assert project.json("morph", name, *flags)["summary"]["ok"] == count > 40


@pytest.mark.toolchains
def test_each_java_variant_compiles_and_does_the_same(project):
    packages = as_packages(project, "Scopes.java", "src")
    calls = "".join(f"System.out.println({each}.Scopes.run());" for each in packages)
    project.write({"src/Main.java": f"void main() throws Exception {{ {calls} }}"})
    sources = list((project.root / "src").rglob("*.java"))
    project.tool("javac", "-Xdoclint:reference", "-Werror", "-d", "classes", *sources)
    output = subprocess.check_output(["java", "-cp", project.root / "classes", "Main"], text=True)
    assert_all_the_same(output, len(packages))


@pytest.mark.usefixtures("jvm_tools")
@pytest.mark.toolchains
def test_each_kotlin_variant_compiles_and_does_the_same(project):
    packages = as_packages(project, "Scopes.kt", "src/main/kotlin")
    calls = "\n".join(f"println({each}.run())" for each in packages)
    project.write({"src/main/kotlin/Main.kt": f"fun main() {{\n{calls}\n}}"})
    shutil.copy(FIXTURES / "jvm-kotlin/pom.xml", project.root)
    goals = ("compile", "dependency:build-classpath", "-Dmdep.outputFile=libraries")
    project.tool("mvn", "-q", "-B", "-Dkotlin.compiler.daemon=false", *goals)
    path = f"{project.root}/target/classes:{(project.root / 'libraries').read_text()}"
    output = subprocess.check_output(["java", "-cp", path, "MainKt"], text=True)
    assert_all_the_same(output, len(packages))


@pytest.mark.toolchains
def test_typescript_checks_each_variant(project):
    options = {"strict": True, "jsx": "preserve"}
    project.write({"tsconfig.json": json.dumps({"compilerOptions": options})})
    (project.root / "node_modules").symlink_to(TSC.parent.parent)
    count = len(variants_of(project, "scopes.tsx"))
    result = project.json("morph", "--all")
    assert "tsc --noEmit" in result["baseline_build"]["cmd"][-1]
    assert result["summary"]["ok"] == count > 10


@pytest.mark.usefixtures("jvm_tools")
@pytest.mark.toolchains
@pytest.mark.parametrize("tool", ["mvn", "gradle"])
def test_mt_plugins_flags(project, tool):
    repo = project.root / "hello"
    shutil.copytree(REPOSITORY / "examples/java-hello", repo)
    pom = (repo / "pom.xml").read_text().replace("</project>", PLUGIN)
    (repo / "pom.xml").unlink()
    project.write({"hello/pom.xml": pom} if tool == "mvn" else {"hello/build.gradle": GRADLE})
    before = (repo / HELLO).read_text()

    def morph(*flags, status=0):
        words = ("--repo", "hello", "--language", "java", "--json-out", "out/result.json")
        output = project.sabot("morph", *words, *flags, status=status)
        return json.loads((project.root / "out/result.json").read_text()), output

    result, output = morph("--pick-index", "9", "--fail-on-build", status=1)
    assert result["verdict"] == "mutated_build_failed"
    assert not result["buildability_preserved"]
    assert result["baseline_build"]["success"]
    assert result["mutated_build"]["exitCode"] == 1
    assert "greeting_mt is no name of ours" in output.stdout
    assert (repo / HELLO).read_text() == before

    flags = ("--operation", "rename-param", "--pick-index", "2", "--limit", "1", "--keep-mutation")
    result, _ = morph(*flags, "--file-glob", "src/**/Hello.java")
    assert (result["verdict"], result["buildability_preserved"]) == ("ok", True)
    assert result["mutation"] == dict(file=HELLO, old="guests", new="guests_mt", changed=True)
    assert (result["repo"], result["target_file"]) == (str(repo), HELLO)
    assert result["mutated_build"]["cmd"][-1].startswith(tool)
    assert (repo / HELLO).read_text() == before.replace("guests", "guests_mt")

    (repo / HELLO).write_text(before.replace("return greeting;", "return missing;"))
    result, output = morph("--diagnostics-lines", "2", status=3)
    assert (result["verdict"], result["mutation"]["changed"]) == ("baseline_failed", False)
    assert "mutated_build" not in result
    assert (
        max(result["baseline_build"][head].count("\n") for head in ("stdout_head", "stderr_head"))
        == 1
    )
    assert "cannot find symbol" in output.stderr


def test_which_one_edit_is_made(project):
    project.write({"a.py": "x = 1\n", "b.py": ADD + "    other = 1\n", "test_b.py": ADD})

    def edits(*flags):
        return [
            (e["file"], e["edits"][0]["original"]) for e in project.json("morph", "--list", *flags)
        ]

    assert edits() == [("b.py", "total")]
    assert edits("--pick-index=7") == [("b.py", "other")]
    assert {edits(f"--random-seed={seed}")[0][1] for seed in range(6)} == {"total", "other"}
    assert edits("--limit=1") == []
    assert project.json("morph", "--limit=1")["verdict"] == "no_mutation"
    everything = ("--all", "--operation=rename-local")
    assert edits(*everything, "--include-tests")[2:] == [("test_b.py", "total")]
    assert edits(*everything, "b.py:6") == [("b.py", "other")]
    assert edits("--sample=3", "--seed=1") == edits("--sample=3", "--random-seed=1")
    assert edits("--sample=3", "--seed=1") != edits("--sample=3", "--seed=2")


def test_a_failure_that_does_not_come_again_notices_nothing(project):
    tests = """
        import os, pathlib, add
        def test_fails_once():
            seen = pathlib.Path(os.environ["FIXTURE_OUTSIDE"], "seen")
            if "total" not in add.add.__code__.co_varnames and not seen.exists():
                seen.touch()
                assert False
    """
    project.write({"add.py": ADD, "test_add.py": tests})
    flags = ("--test", "--fail-on-notice", f"--config.writable={project.outside}")
    (variant,) = project.json("morph", "--all", "--operation=rename-local", *flags)["variants"]
    assert variant["effect"] == "unsteady"


def test_a_brittle_test_is_named(project):
    tests = """
        from add import add
        def test_sum(): assert add(1, 2) == 3
        def test_names(): assert "total" in add.__code__.co_varnames
    """
    project.write({"add.py": ADD, "test_add.py": tests})
    flags = (
        "--all",
        "--operation=rename-local,flip-if",
        "--test",
        "--fail-on-notice",
        "--report=sarif",
    )
    found = project.json("morph", *flags, status=1)["variants"]
    assert [(each["effect"], each["failed_tests"]) for each in found] == [
        ("tests_failed", ["test_add.py::test_names"]),
        ("ok", []),
    ]
    sarif = json.loads((project.root / ".sabot/reports/morph/report.sarif").read_text())
    (result,) = sarif["runs"][0]["results"]
    assert result["message"]["text"].startswith("This failed a test, though it keeps behaviour")


def test_a_test_that_knows_line_numbers_is_found(project):
    tests = """
        from add import add
        assert max(line or 0 for *_, line in add.__code__.co_lines()) == 5
    """
    project.write({"add.py": ADD, "test_add.py": tests})
    flags = (
        "--operation=insert-comment,rename-local",
        "--test",
        "--test-command=python test_add.py",
    )
    found = project.json("morph", "add.py:2", "--all", *flags)["variants"]
    assert [each["effect"] for each in found] == ["tests_failed", "ok"]


def test_a_tool_that_minds_spelling_is_shown_and_one_that_varies_is_not_blamed(project):
    project.write({"add.py": ADD})
    output = project.sabot("morph", '--compare=grep -H "a + b" "$SABOT_FILE"').stdout
    assert f"+{project.root}/add.py:    total_mt = a + b" in output
    assert "1 variant: 1 changed the output" in output
    assert project.json("morph", "--compare=date +%N")["variants"][0]["effect"] == "unsteady"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").rstrip().encode("utf-8-sig"),
        lambda text: f"# coding: latin-1\n# é\n{text}".encode("latin-1"),
    ],
)
def test_a_file_keeps_its_form(project, saved):
    plain = project.write({"add.py": ADD}).json("morph", "--all", "--list")
    own = project.write({"add.py": saved(ADD)}).json("morph", "--all", "--list")
    assert [edited(saved(ADD), each) for each in own] == [
        saved(edited(ADD.encode(), each).decode()) for each in plain
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--operation=rename"], "Did you mean 'rename-"),
        (["--all", "--keep-mutation"], "are for one edit"),
        (["--report=html"], "variants have no html report"),
        (["--repo=absent"], "there is no folder 'absent'"),
        (["broken.py"], "broken.py:1 does not parse"),
        (["lib.c"], "languages of `sabot morph`"),
        (["A.java"], "found no build for A.java"),
    ],
)
def test_what_cannot_be_done_is_explained(project, flags, message):
    project.write({"broken.py": "def (:\n", "lib.c": "int x;\n", "A.java": "class A {}\n"})
    assert message in project.sabot("morph", *flags, status=2).stderr
