"""The Maven plugin under real Maven, and the Gradle task under real Gradle."""

import os
import re
import shutil
import signal
import subprocess
import uuid
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from conftest import wait_until
from oracle import REPOSITORY

MUTO = "com.github.mkolisnyk.muto"
VERSION = re.search(r"project\(sabot VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())[1]
JUNIT = """<dependency><groupId>junit</groupId><artifactId>junit</artifactId>
    <version>4.13.2</version><scope>test</scope></dependency>"""
SHELL_TEXT = "$(false);'\"|&*`x`"
AGE = "src/main/java/Age.java"
BOUNDS = "--operator=comparison-boundary"

pytestmark = [pytest.mark.toolchains, pytest.mark.usefixtures("jvm_tools")]


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    """Its coordinates. The group is new for each test run, so that no other copy can stand in."""
    group = f"sabot-test-{uuid.uuid4().hex}"
    copy = tmp_path_factory.mktemp("plugin")
    for folder in ("integrations/maven", "languages"):
        shutil.copytree(REPOSITORY / folder, copy / folder, ignore=shutil.ignore_patterns("target"))
    own_pom = copy / "integrations/maven/pom.xml"
    own_pom.write_text(own_pom.read_text().replace("<groupId>sabot<", f"<groupId>{group}<"))
    try:
        subprocess.run(
            ["mvn", "-B", "-q", "-f", own_pom, "-Dmaven.compiler.failOnWarning", "install"],
            check=True,
        )
        yield tags(groupId=group, artifactId="sabot-maven-plugin", version=VERSION)
    finally:
        shutil.rmtree(Path.home() / ".m2/repository" / group, ignore_errors=True)


@pytest.fixture
def ages(project):
    shutil.copytree(REPOSITORY / "examples/java-age", project.root, dirs_exist_ok=True)
    return project


@pytest.fixture
def quick(ages):
    """With a test command that starts no JVM. It notices any edit of Age.java but `>`."""
    check = f"grep -Eq 'return age >=? 18;' {AGE}"
    settings = f'test_command = "{check}"\nbuild_command = ""\n'
    return ages.write({"sabot.toml": settings})


def tags(**values):
    def content(value):
        if isinstance(value, str):
            return escape(value)
        return "".join(f"<item>{escape(item)}</item>" for item in value)

    return "".join(f"<{name}>{content(value)}</{name}>" for name, value in values.items())


def pom(body, name="shop"):
    return f"""<project><modelVersion>4.0.0</modelVersion>
        {tags(groupId="example", artifactId=name, version="1")}
        <properties>
          <maven.compiler.source>11</maven.compiler.source>
          <maven.compiler.target>11</maven.compiler.target>
          <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        </properties>
        {body}</project>"""


def build(plugin, phase=None, **parameters):
    execution = f"<execution><phase>{phase}</phase><goals><goal>process</goal></goals></execution>"
    return f"""<build><plugins><plugin>{plugin}
        <configuration>{tags(**parameters)}</configuration>
        <executions>{execution if phase else ""}</executions>
        </plugin></plugins></build>"""


def depend_on(*coordinates):
    each = "".join(f"<dependency>{one}</dependency>" for one in coordinates)
    return f"<dependencies>{JUNIT}{each}</dependencies>"


@contextmanager
def started(project, *command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    # A shell's background jobs ignore Ctrl-C, and a JVM would inherit that.
    command = ("env", "--default-signal=INT", *command)
    with subprocess.Popen(
        command, cwd=project.root, env=project.env, start_new_session=True, **pipes
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def run(project, *command, status=0):
    with started(project, *command) as process:
        output = process.communicate(timeout=600)[0]
    assert process.returncode == status, output
    return output


def mvn(project, *arguments, status=0):
    return run(project, "mvn", "-B", *arguments, status=status)


def gradle(project, *arguments, status=0):
    return run(project, "gradle", "--no-daemon", *arguments, status=status)


def outcomes(project):
    return [(each["file"], each["status"]) for each in project.manifest["mutants"]]


TILL = """\
// Größe 😀
class Till {
    int total = 5;
    boolean open = true;
    void clear() { total -= total; }
}
"""
TILL_TEST = """
    import static org.junit.Assert.*;
    import java.nio.file.*;
    import java.util.stream.*;
    import org.junit.Test;

    public class TillTest {
        @Test public void starts() { assertEquals(5, new Till().total); }
        @Test public void hasMoney() { assertTrue(new Till().total > 0); }
        @Test public void clears() { Till t = new Till(); t.clear(); assertEquals(0, t.total); }
        @Test public void rate() throws Exception {
            assertEquals("7", Files.readString(Path.of("data/rate {a,b}[c].txt")));
        }
        @Test public void evergreen() throws Exception {
            String files = Files.walk(Path.of("")).filter(Files::isRegularFile)
                .map(Path::toString).collect(Collectors.joining("\\n"));
            Files.writeString(Path.of(System.getenv("FIXTURE_OUTSIDE"), "seen"), String.join("\\n",
                Path.of("").toAbsolutePath().toString(), System.getProperty("note"), files));
        }
    }
"""
OWN_RULE = """
    package own;
    import java.util.List;
    import sabot.maven.*;

    public class Denial implements Rule {
        public List<Edit> edits(String path, String text) {
            System.out.println("Denial reads " + path);
            int at = text.indexOf("true");
            return at < 0 ? List.of() : List.of(new Edit(at, at + 4, "false /* é */"));
        }
    }
"""
OWN_LISTENER = """
    package own;
    import sabot.maven.*;

    public class Diary implements Listener {
        public void beforeRun() { note("begin"); }
        public void beforeFile(String path) { note("open " + path); }
        public void afterMutant(Mutant m) { note(m.status + " " + m.replacement); }
        public void afterFile(String path) { note("close " + path); }
        public void afterRun(Double score) { note("end " + score); }
        private void note(String text) { System.out.println("Diary: " + text); }
    }
"""


def test_every_parameter_of_muto(project, plugin):
    till, rate = "src/main/java/Till.java", "data/rate {a,b}[c].txt"
    # An older compiler plugin does not compile the tests again after a change to the sources.
    tools = """<build><plugins>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId>
          <configuration><reportsDirectory>target/results</reportsDirectory></configuration>
        </plugin></plugins></build>"""
    copied = {
        "pom.xml": pom(depend_on() + tools),
        till: TILL,
        rate: "7",
        "src/main/java/Other.java": "class Other { int unused = 1; }",
        "src/test/java/TillTest.java": TILL_TEST,
        "src/test/java/BrokenTest.java": """
            public class BrokenTest { @org.junit.Test public void fails() { throw new Error(); } }
        """,
        "data/kept.log.txt": "1",
    }
    left_behind = {"notes/a.txt": "1", "notes/deep/b.txt": "1", "data/größe.log": "1"}
    parameters = {
        "sourceDirectory": "notes & shop",
        "targetDirectory": "work space",
        "outputDirectory": "out",
        "runCommand": f"mvn -q -B test\n -Dtest=TillTest -Dnote={SHELL_TEXT}",
        "testReportsLocation": "work space/target/results",
        "excludes": ["notes", r".*\.log", "*[no expression"],
        "includes": ["/rate {", r".*/Till\w*\.java"],
        "mutationRules": [
            f"{MUTO}.generator.rules.BlockCleanMutationRule",
            "NumberSignMutationRule",
            "own.Denial",
        ],
        "mutationStrategies": [f"{MUTO}.generator.strategies.OneByOneMutationStrategy"],
        "fileStrategies": [f"{MUTO}.generator.filestrategies.OneByOneFileProcessingStrategy"],
        "listeners": [f"{MUTO}.reporter.listeners.ConsoleListener", "XmlListener", "own.Diary"],
        "arguments": [f"--config.writable={project.outside}"],
    }
    project.write({f"notes & shop/{name}": text for name, text in (copied | left_behind).items()})
    project.write(
        {
            "pom.xml": pom(depend_on(plugin) + build(plugin, **parameters), "launcher"),
            "src/test/java/own/Denial.java": OWN_RULE,
            "src/test/java/own/Diary.java": OWN_LISTENER,
        }
    )
    before = project.files()

    console = mvn(project, "test-compile", "sabot:process", "sabot:muto-report")

    workspace, note, *files = (project.outside / "seen").read_text().splitlines()
    assert Path(workspace).is_relative_to(project.root / "work space")
    assert {name for name in files if not name.startswith("target/")} == set(copied)
    assert note == SHELL_TEXT
    assert list((project.root / "work space").iterdir()) == []
    assert before.items() <= project.files().items()

    verdicts = re.findall(r"\[INFO\] (\S.*:\d+ \S+ (?:killed|survived|invalid).*)", console)
    assert set(verdicts) == {
        f"{rate}:1 number-sign killed by TillTest::rate",
        f"{till}:2 block-clean invalid",
        f"{till}:3 number-sign killed by TillTest::starts, TillTest::hasMoney",
        f"{till}:4 Denial survived",
        f"{till}:5 block-clean killed by TillTest::clears",
    }
    diary = re.findall(r"Diary: (.*)", console)
    assert (diary[0], diary[-1]) == ("begin", "end 0.75")
    assert diary.index(f"open {rate}") < diary.index("killed -7") < diary.index(f"close {rate}")
    assert {"survived false /* é */", "invalid {}", f"close {till}"} <= set(diary)
    assert f"Denial reads {till}" in console

    results = ElementTree.parse(project.root / "out/muto_total.xml").getroot()
    assert results.tag == "mutoResultsSet"
    assert [
        (
            each.find("location").get("file"),
            each.findtext("location/matchedText"),
            each.findtext("location/rule"),
            each.findtext("exitCode"),
            sorted(case.get("name") for case in each.iterfind("results/testcase")),
        )
        for each in results.iterfind("resultList")
    ] == [
        (rate, "7", "number-sign", "1", ["rate"]),
        (till, "5", "number-sign", "1", ["hasMoney", "starts"]),
        (till, "true", "Denial", "0", []),
        (till, "{ total -= total; }", "block-clean", "1", ["clears"]),
    ]
    assert re.findall(r"(TillTest::\w+) +kills nothing", console) == ["TillTest::evergreen"]
    assert "TillTest::evergreen" in (project.root / "out/muto.html").read_text()


def test_without_parameters_it_is_sabot_run(quick, plugin):
    quick.write({"pom.xml": pom(build(plugin))})
    console = mvn(quick, "sabot:process")
    through_maven = quick.manifest
    summary = quick.sabot("run", "--no-cache").stdout
    assert through_maven["settings"] | {"cache": False} == quick.manifest["settings"]
    assert through_maven["mutants"] == quick.manifest["mutants"]
    assert summary.splitlines()[0] in console


def test_the_gate_fails_the_build_but_not_the_report(quick, plugin):
    rules = ["comparison-boundary", "comparison-negation"]
    quick.write({"pom.xml": pom(build(plugin, mutationRules=rules))})
    console = mvn(quick, "sabot:process", "-Dsabot.failUnder=0.51", status=1)
    assert re.search(r"\[ERROR\].* the score is 50.*must be at least 51%", console)
    mvn(quick, "sabot:process", "-Dsabot.failUnder=0.5")
    with (quick.root / "sabot.toml").open("a") as settings:
        settings.write("fail_under = 1\n")
    mvn(quick, "sabot:muto-report")
    assert "isAdult" in (quick.root / "target/site/muto.html").read_text()


def test_single_set_takes_one_mutant_of_each_file(quick, plugin):
    parameters = {
        "mutationStrategies": ["SingleSetMutationStrategy"],
        "listeners": ["XmlListener", f"{MUTO}.reporter.listeners.DummyListener"],
        "includes": [".java"],
    }
    quick.write(
        {
            "pom.xml": pom(build(plugin, **parameters)),
            "src/main/java/Sum.java": "class Sum { int of(int a) { return a + 1; } }",
            "target/generated-sources/Made.java": "class Made { int one = 1; }",
        }
    )
    mvn(quick, "sabot:process")
    results = ElementTree.parse(quick.root / "target/muto/muto_total.xml")
    files = [each.get("file") for each in results.iterfind("resultList/location")]
    assert files == [AGE, "src/main/java/Sum.java"]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"mutationRules": ["own.Missing"]}, "there is no class own.Missing"),
        ({"mutationRules": ["comparison-bondary"]}, "comparison-boundary"),
        ({"listeners": ["java.lang.String"]}, "must implement sabot.maven.Listener"),
        ({"mutationStrategies": ["own.Mine"]}, "SingleSetMutationStrategy, not own.Mine"),
        ({"fileStrategies": ["own.Mine"]}, "OneByOneFileProcessingStrategy, not own.Mine"),
        ({"includes": ["nowhere"]}, "[nowhere] matches no file"),
        ({"sourceDirectory": "nowhere"}, "there is no folder"),
        ({"executable": "bin/nothing"}, "-Dsabot.executable"),
        ({"failUnder": "80"}, "must be from 0 to 1"),
        ({"runCommand": "false"}, "exit status 3"),
    ],
)
def test_a_mistake_stops_the_build(quick, plugin, parameters, message):
    quick.write({"pom.xml": pom(build(plugin, **parameters))})
    console = mvn(quick, "sabot:process", status=1)
    assert message in re.search(r"\[ERROR\] Failed to execute.*", console)[0]


def test_bound_to_a_phase_it_runs_once_for_all_modules(ages, plugin):
    modules = (
        "<packaging>pom</packaging><modules><module>age</module><module>door</module></modules>"
    )
    parent = f"<parent>{tags(groupId='example', artifactId='shop', version='1')}</parent>"
    age = tags(groupId="example", artifactId="age", version="1")
    (ages.root / "age").mkdir()
    (ages.root / "src").rename(ages.root / "age/src")
    ages.write(
        {
            "pom.xml": pom(modules + build(plugin, "test", mutationRules=["comparison-negation"])),
            "age/pom.xml": pom(parent + depend_on(), "age"),
            "door/pom.xml": pom(parent + depend_on(age), "door"),
            "door/src/main/java/Door.java": """
                class Door { boolean opens(int age, int n) { return Age.isAdult(age) && n == 1; } }
            """,
        }
    )
    console = mvn(ages, "test")
    assert outcomes(ages) == [
        (f"age/{AGE}", "killed"),
        ("door/src/main/java/Door.java", "uncovered"),
    ]
    assert console.count("Sources: ") == 1
    assert console.count("Skipped: the run of the enclosing module") == 2
    assert list(ages.root.glob("*/.sabot")) == []


def test_it_does_nothing_in_a_workspace_or_when_skipped(quick, plugin):
    quick.write({"pom.xml": pom(build(plugin, executable="bin/nothing"))})
    goals = ["sabot:process", "sabot:muto-report"]
    assert mvn(quick, *goals, "-Dsabot.skip").count("Skipped") == 2
    quick.env["SABOT_WORKER"] = "1"
    assert mvn(quick, *goals).count("Skipped") == 2


@pytest.mark.parametrize("site_version", ["3.12.1", "3.21.0"])
def test_the_site_links_to_the_report(quick, plugin, site_version):
    site = f"""
        <build><plugins><plugin>
          {tags(artifactId="maven-site-plugin", version=site_version)}
        </plugin></plugins></build>
        <reporting>
          <excludeDefaults>true</excludeDefaults>
          <outputDirectory>target/site</outputDirectory>
          <plugins><plugin>{plugin}</plugin></plugins>
        </reporting>"""
    quick.write({"pom.xml": pom(site)})
    quick.sabot("run", BOUNDS)
    mvn(quick, "site")
    assert 'href="muto.html"' in (quick.root / "target/site/project-reports.html").read_text()
    assert "isAdult" in (quick.root / "target/site/muto.html").read_text()


def hang_on_a_mutant(project):
    """Returns the file in which the waiting test command leaves its process id."""
    waiting = project.outside / "waiting"
    script = f"""
        if grep -q 'age > 18' {AGE}; then echo $$ >{waiting}; exec sleep 100; fi
        grep -q 'age >= 18' {AGE}
    """
    settings = f"""
        test_command = "sh test.sh"
        build_command = ""
        operators = ["comparison-boundary"]
        timeout_seconds = 100
        writable = ["{project.outside}"]
    """
    project.write({"test.sh": script, "sabot.toml": settings})
    return waiting


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["ctrl-c", "kill"],
)
def test_an_interrupted_maven_ends_after_sabot(ages, plugin, send, number):
    waiting = hang_on_a_mutant(ages.write({"pom.xml": pom(build(plugin))}))
    with started(ages, "mvn", "-B", "sabot:process") as process:
        wait_until(lambda: waiting.exists() and waiting.read_text())
        send(process.pid, number)
        process.communicate(timeout=20)
    assert process.returncode != 0
    assert not Path("/proc", waiting.read_text().strip()).exists()
    assert list(ages.temporary.glob("sabot-*")) == []
    assert outcomes(ages) == [(AGE, "pending")]


def with_gradle(project, files):
    (project.root / "pom.xml").unlink()
    shutil.copy(REPOSITORY / "integrations/gradle/sabot.gradle", project.root)
    return project.write({"settings.gradle": ""} | files)


def test_gradle_runs_sabot_which_runs_gradle(ages):
    script = """
        apply plugin: 'java'
        apply from: 'sabot.gradle'
        repositories { mavenCentral() }
        dependencies { testImplementation 'junit:junit:4.13.2' }
        sabot {
            failUnder = 0.5
            arguments = ['--operator=comparison-boundary,comparison-negation']
        }
        test.finalizedBy 'sabot'
    """
    console = gradle(with_gradle(ages, {"build.gradle": script}), "test")
    assert outcomes(ages) == [(AGE, "survived"), (AGE, "killed")]
    assert ages.manifest["mutants"][1]["killed_by"] == ["AgeTest::adults"]
    assert f"{AGE}:3" in console


def test_gradle_without_settings_is_sabot_run_and_can_fail_under_a_score(quick):
    with_gradle(quick, {"build.gradle": "apply from: 'sabot.gradle'"})
    gradle(quick, "sabot", "--configuration-cache")
    through_gradle = quick.manifest["mutants"]
    quick.sabot("run", "--no-cache")
    assert through_gradle == quick.manifest["mutants"]
    assert "must be at least 100%" in gradle(quick, "sabot", "--fail-under=1", status=1)
    quick.env["SABOT_WORKER"] = "1"
    assert ":sabot SKIPPED" in gradle(quick, "sabot", "--fail-under=1", "--configuration-cache")


def test_a_gradle_subproject_mutates_only_its_own_sources(quick):
    script = f"""
        apply(from = "../sabot.gradle")
        tasks.named("sabot") {{ setProperty("arguments", listOf("{BOUNDS}")) }}
    """
    files = {
        "settings.gradle": "include 'src'",
        "src/build.gradle.kts": script,
        "other/Door.java": "class Door { boolean opens(int key) { return key > 1; } }",
    }
    gradle(with_gradle(quick, files), "sabot")
    assert outcomes(quick) == [(AGE, "survived")]


def test_an_interrupted_gradle_leaves_nothing_running(ages):
    waiting = hang_on_a_mutant(with_gradle(ages, {"build.gradle": "apply from: 'sabot.gradle'"}))
    with started(ages, "gradle", "--no-daemon", "sabot") as process:
        wait_until(lambda: waiting.exists() and waiting.read_text())
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=20)
    wait_until(lambda: not list(ages.temporary.glob("sabot-*")))
    assert not Path("/proc", waiting.read_text().strip()).exists()
