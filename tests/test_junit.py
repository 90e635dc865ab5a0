"""The runner for JUnit and TestNG. tests/oracle.py found the fixtures' verdicts."""

import re
import shutil
import uuid
from pathlib import Path

import pytest

from conftest import expected, slow
from oracle import FIXTURES

BOUNDARY = "--operator=comparison-boundary,comparison-negation"
OWN = "class Own { static boolean isAdult(int age) { return age >= 18; } }\n"
SOURCE = "src/main/java/Own.java"
TESTS = "src/test/java/OwnTest.java"
GRADLE = """plugins { id 'java' }
repositories { mavenCentral() }
dependencies { testImplementation 'junit:junit:4.13.2' }
"""
OWN_CHECK = """test.dependsOn tasks.register('own', JavaExec) {
    classpath = sourceSets.main.runtimeClasspath
    mainClass = 'Own'
}"""

pytestmark = pytest.mark.usefixtures("jvm_tools")


def run_fixture(project, fixture, tool, *flags):
    project.copy(fixture)
    if tool == "maven":
        for file in project.root.glob("*.gradle"):
            file.unlink()
    log = project.sabot("run", *flags).stderr
    wanted = {key: side for key, side in expected(fixture).items() if "Absent.java" not in key}
    assert project.verdicts() == wanted
    assert {each["runner"] for each in project.manifest["mutants"]} == {"junit"}
    assert "Warning" not in log


def small_project(project, tests, source=OWN, surefire="", compiler="", plugins=""):
    """`tests` is the body of a class of JUnit 4, with its assertions."""
    pom = f"""<project><modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId><artifactId>small</artifactId><version>1</version>
        <properties><maven.compiler.release>11</maven.compiler.release>
          <project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>
          <version>4.13.2</version><scope>test</scope></dependency></dependencies>
        <build><plugins>
          <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version>
            <configuration>{compiler}</configuration></plugin>
          <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.7.0</version>
            <configuration>{surefire}</configuration></plugin>
          {plugins}
        </plugins></build></project>"""
    head = "import java.nio.file.*; import org.junit.*; import static org.junit.Assert.*;\n"
    return project.write(
        {"pom.xml": pom, SOURCE: source, TESTS: f"{head}public class OwnTest {{ {tests} }}"}
    )


def results(project):
    return [(each["status"], each["runner"]) for each in project.manifest["mutants"]]


@pytest.mark.parametrize("tool", ["maven", slow("gradle")])
def test_state_constants_and_the_builds_settings(project, tool):
    run_fixture(project, "jvm-traps", tool)
    assert {each["status"] for each in project.mutants_in("Shapes.never")} == {"uncovered"}
    assert "steps" in {each["reason"] for each in project.mutants_in("Shapes.total")}
    assert project.mutants_in("Edges.leave")[0]["killed_by"] == ["shop.EdgesTest::stays"]


@pytest.mark.parametrize("tool", ["maven", "gradle"])
@pytest.mark.toolchains
def test_modules_with_junit_4_testng_mockito_and_lombok(project, tool):
    run_fixture(project, "jvm-modules", tool)
    assert [each["reason"] for each in project.mutants_in("Absent.isBig")] == ["not compiled in"]


@pytest.mark.parametrize("tool", ["maven", "gradle"])
@pytest.mark.toolchains
def test_kotlin(project, tool):
    run_fixture(project, "jvm-kotlin", tool)


@pytest.mark.toolchains
@pytest.mark.parametrize(("junit", "surefire"), [("5.7.2", "2.22.2"), ("5.14.5", "3.5.4")])
def test_other_versions(project, junit, surefire):
    command = f"mvn -q -B -Djunit={junit} -Dsurefire={surefire} test"
    run_fixture(project, "jvm-traps", "maven", "--test-command", command)


@pytest.mark.toolchains
def test_a_child_process_and_a_thread_that_stays(project):
    source = """public class Own {
        public static void main(String[] words) { System.exit(words.length >= 1 ? 7 : 0); }
        static void watch(int level) { while (level > 5) Thread.onSpinWait(); }
    }"""
    tests = """
        @Test public void starts() throws Exception {
            String java = System.getProperty("java.home") + "/bin/java";
            ProcessBuilder child = new ProcessBuilder(java, "-cp", "target/classes", "Own", "a");
            child.environment().clear();
            assertEquals(7, child.start().waitFor());
        }
        @Test public void leavesAThread() throws Exception {
            Own.watch(1);
            new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(1L << 34)).start();
        }"""
    small_project(project, tests, source).sabot("run", "--operator=comparison-boundary")
    assert results(project) == [("killed", "junit"), ("survived", "junit")]


@pytest.mark.toolchains
def test_a_class_loader_of_the_tests_own(project):
    tests = """@Test public void loads() throws Exception {
        java.net.URL[] path = {Path.of("target/classes").toUri().toURL()};
        var loader = new java.net.URLClassLoader(path, null);
        var method = loader.loadClass("Own").getDeclaredMethods()[0];
        method.setAccessible(true);
        assertEquals(true, method.invoke(null, 19));
    }"""
    small_project(project, tests).sabot("run", BOUNDARY)
    assert results(project) == [("survived", "junit"), ("killed", "junit")]


@pytest.mark.toolchains
def test_a_method_with_no_room_for_probes(project):
    branches = "".join(f"\nif (age == {n}) return false;" for n in range(200, 5200))
    source = f"class Own {{ static boolean isAdult(int age) {{ {branches} return age >= 18; }} }}"
    tests = "@Test public void adult() { assertTrue(Own.isAdult(18)); }"
    small_project(project, tests, source).sabot("run", "--operator=comparison-boundary")
    assert results(project) == [("killed", "command")]


@pytest.mark.toolchains
def test_a_deadlock_and_a_costly_initialiser_that_other_tests_have_paid(project):
    source = """import java.util.concurrent.*;
    class Own {
        static long sum;
        static { for (int i = 0; i != 3_000_000; i++) sum ^= i; }
        static boolean isAdult(int age) { return age >= 18; }
        static void open(CountDownLatch gate, int key) { if (key >= 1) gate.countDown(); }
    }"""
    tests = """
        @Test public void adult() { assertTrue(Own.isAdult(19)); }
        @Test public void waits() throws Exception {
            var gate = new java.util.concurrent.CountDownLatch(1);
            Own.open(gate, 1);
            gate.await();
        }"""
    payer = "public class {}Test {{ @org.junit.Test public void pays() {{ new Own(); }} }}"
    small_project(project, tests, source, surefire="<runOrder>alphabetical</runOrder>")
    project.write({f"src/test/java/{name}Test.java": payer.format(name) for name in "AZ"})
    project.sabot("run", "--operator=comparison-boundary")
    assert results(project) == [("survived", "junit"), ("timeout", "junit")]
    assert project.manifest["mutants"][1]["reason"] == "deadlock"


@pytest.mark.toolchains
def test_a_deadlock_that_does_not_happen_again(project):
    tests = """@Test public void races() throws Exception {
        Path seen = Path.of(System.getenv("FIXTURE_OUTSIDE"), "seen");
        if (!Own.isAdult(18) && seen.toFile().createNewFile()) Thread.currentThread().join();
    }"""
    writable = f"--config.writable={project.outside}"
    small_project(project, tests).sabot("run", "--operator=comparison-boundary", writable)
    assert results(project) == [("flaky", "junit")]


@pytest.mark.toolchains
def test_a_flaky_test_and_a_fixed_port(project):
    tests = """
        @Test public void failsLate() throws Exception {
            Path count = Path.of(System.getenv("FIXTURE_OUTSIDE"), "count");
            if (Own.isAdult(18) && !Files.exists(count)) return;
            Files.writeString(count, ".", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            assertEquals(0, Files.size(count) % 5);
        }
        @Test public void listens() throws Exception {
            int port = Integer.parseInt(System.getenv("FIXTURE_PORT"));
            var here = java.net.InetAddress.getLoopbackAddress();
            try (var server = new java.net.ServerSocket(port, 1, here)) { Thread.sleep(30); }
            assertTrue(Own.isAdult(19));
        }"""
    writable = f"--config.writable={project.outside}"
    log = small_project(project, tests).sabot("run", BOUNDARY, writable).stderr
    assert results(project) == [("survived", "junit"), ("killed", "junit")]
    assert project.left_out() == {"OwnTest::failsLate": "flaky"}
    assert "one at a time" in log


@pytest.mark.toolchains
def test_mutants_that_do_harm(project):
    source = """import java.nio.file.*;
    class Own {
        static void eat(int n) throws Exception {
            var kept = new java.util.ArrayList<byte[]>();
            for (int i = 0; n > 1 && i != 40; i++) { kept.add(new byte[1 << 26]); Thread.sleep(9); }
        }
        static void flood(int n) throws Exception {
            for (int i = 0; n > 1 && i != 900; i++) Files.write(Path.of("f" + i), new byte[1<<20]);
        }
        static void leave(int n) throws Exception {
            if (n > 1) Files.writeString(Path.of(System.getenv("FIXTURE_OUTSIDE"), "left"),
                "" + new ProcessBuilder("setsid", "sleep", "60").start().pid());
        }
        static void delete(int n) throws Exception { if (n > 1) Files.delete(Path.of("data.txt")); }
        static boolean isLarge(int n) { return n > 1; }
    }"""
    tests = """@Test public void runs() throws Exception {
        Own.eat(1); Own.flood(1); Own.leave(1); Own.delete(1); Own.isLarge(1);
        assertTrue(Files.exists(Path.of("data.txt")));
    }"""
    before = small_project(project, tests, source).write({"data.txt": ""}).files()
    limits = ("--workers=1", f"--config.writable={project.outside}")
    project.sabot("run", "--operator=comparison-boundary", *limits)
    found = [each["reason"] or each["status"] for each in project.manifest["mutants"]]
    assert found == ["memory", "output", "survived", "killed", "survived"]
    assert not Path("/proc", (project.outside / "left").read_text()).exists()
    assert project.files() == before
    assert not list(project.temporary.iterdir())


@pytest.mark.parametrize("tool", [slow("maven"), slow("gradle")])
def test_another_plugin_that_tests_gets_the_reference(project, tool):
    plugins = """<plugin><groupId>org.codehaus.mojo</groupId><version>3.5.0</version>
        <artifactId>exec-maven-plugin</artifactId><executions><execution>
          <phase>test</phase><goals><goal>java</goal></goals>
          <configuration><mainClass>Own</mainClass></configuration>
        </execution></executions></plugin>"""
    source = """public class Own {
        static boolean isAdult(int age) { return age >= 18; }
        public static void main(String[] words) { if (!isAdult(18)) throw new Error(); }
    }"""
    tests = "@Test public void adult() { assertTrue(Own.isAdult(19)); }"
    small_project(project, tests, source, plugins=plugins)
    if tool == "gradle":
        (project.root / "pom.xml").unlink()
        project.write({"build.gradle": GRADLE + OWN_CHECK})
    log = project.sabot("run", "--operator=comparison-boundary").stderr
    assert re.search("Maven also tests with exec-maven-plugin|Gradle also runs :own", log)
    assert results(project) == [("killed", "command")]


@pytest.mark.toolchains
def test_gradles_reference_leaves_out_a_brittle_test(project):
    source = (
        OWN[:-2] + "static int line() { return new Error().getStackTrace()[0].getLineNumber(); } }"
    )
    tests = """
        @Test public void knowsTheLine() { assertTrue(Own.line() == 1 && Own.isAdult(18)); }
        @Test public void adult() { assertTrue(Own.isAdult(19)); }"""
    (small_project(project, tests, source).root / "pom.xml").unlink()
    project.write({"build.gradle": GRADLE}).sabot("run", BOUNDARY)
    assert results(project) == [("survived", "junit"), ("killed", "junit")]
    checks = project.json("verify")
    assert (checks["checked"], checks["disagreements"]) == (2, 0)


@pytest.mark.toolchains
def test_a_suite_that_cannot_run_twice_in_one_jvm(project):
    tests = """@Test public void claims() {
        java.net.URL.setURLStreamHandlerFactory(protocol -> null);
        assertTrue(Own.isAdult(19));
    }"""
    source = "\r\n".join(["// Gr\xf6\xdfe", OWN]).encode("latin-1")
    small_project(project, tests, source).sabot("run", BOUNDARY)
    assert results(project) == [("survived", "junit"), ("killed", "junit")]


@pytest.mark.toolchains
def test_the_reference_leaves_out_brittle_tests_and_allows_warnings(project):
    source = """class Own {
        static int line() { return new Error().getStackTrace()[0].getLineNumber(); }
        static int share(int x) { return x > 5 ? x * 0 : 1; }
        static String join(String a) { return a + a; }
    }"""
    tests = """
        @Test public void knowsTheLine() { assertEquals(2 + Own.share(6), Own.line()); }
        @Test public void joins() { assertEquals("aa", Own.join("a")); }"""
    strict = "<compilerArgs><arg>-Werror</arg></compilerArgs>"
    small_project(project, tests, source, compiler=strict)
    project.sabot("run", "--operator=arithmetic-operator")
    assert project.left_out() == {"OwnTest::knowsTheLine": "fails on a harmless edit"}
    assert results(project) == [("uncovered", "junit"), ("invalid", "junit")]
    checks = project.json("verify")
    assert (checks["checked"], checks["disagreements"]) == (2, 0)


@pytest.mark.toolchains
def test_tests_in_mavens_own_jvm_go_to_the_reference(project):
    tests = "@Test public void adult() { assertTrue(Own.isAdult(18)); }"
    small_project(project, tests, surefire="<forkCount>0</forkCount>")
    log = project.sabot("run", "--operator=comparison-boundary").stderr
    assert "Maven runs tests in its own JVM (forkCount=0), so the test command runs" in log
    assert results(project) == [("killed", "command")]
    assert project.manifest["mutants"][0]["killed_by"] == ["OwnTest::adult"]


@pytest.mark.toolchains
def test_a_method_chosen_on_the_command_line_and_a_snapshot_that_changes(project):
    tests = """
        @Test public void older() { assertTrue(Own.isAdult(19)); }
        @Test public void just() { assertTrue(Own.isAdult(18)); }"""
    group = f"sabot-test-{uuid.uuid4().hex}"
    small_project(project, tests)
    pom = project.root / "pom.xml"
    pom.write_text(pom.read_text().replace(">example<", f">{group}<"))
    flags = (BOUNDARY, "--test-command", "mvn -q -B test '-Dtest=OwnTest#old*'")
    installed = Path.home() / ".m2/repository" / group
    project.sabot("run", *flags)
    assert results(project) == [("survived", "junit"), ("killed", "junit")]
    assert "Baseline" not in project.sabot("run", *flags).stderr
    try:
        (installed / "other/1-SNAPSHOT").mkdir(parents=True)
        (installed / "other/1-SNAPSHOT/other.jar").touch()
        assert "Baseline" in project.sabot("run", *flags).stderr
    finally:
        shutil.rmtree(installed)


@pytest.mark.parametrize(
    ("command", "runner", "build"),
    [
        ("mvn -pl core test -Pfast", "junit", "mvn -pl core -Pfast test-compile"),
        ("./gradlew :a:test --tests 'A*'", "junit", "./gradlew --no-daemon testClasses"),
        ("mvn verify", "command", "mvn -q -B $SABOT_MAVEN test-compile"),
        ("mvn test && ./check", "command", "mvn -q -B $SABOT_MAVEN test-compile"),
    ],
)
def test_which_commands_get_the_runner(project, command, runner, build):
    project.write({SOURCE: OWN, "pom.xml": (FIXTURES / "jvm-traps/pom.xml").read_text()})
    settings = project.json("show", "config", "--test-command", command)
    own_build = re.sub(r" -[DP](kotlin|java)\S+", "", settings["build_command"])
    assert (settings["runner"], own_build) == (runner, build)


@pytest.mark.toolchains
def test_an_inline_function_whose_copies_bear_no_mark(project):
    pom = (FIXTURES / "jvm-kotlin/pom.xml").read_text()
    silence = '@file:Suppress("INVISIBLE_REFERENCE", "INVISIBLE_MEMBER")\n'
    own = "@kotlin.internal.InlineOnly inline fun isAdult(age: Int) = age >= 18\n"
    own += "fun age() = 30\n"
    tests = "class OwnTest { @org.junit.jupiter.api.Test fun old() = check(isAdult(age())) }\n"
    files = {"src/main/kotlin/Own.kt": silence + own, "src/test/kotlin/OwnTest.kt": tests}
    project.write({"pom.xml": pom, **files}).sabot("run", BOUNDARY)
    assert [(each["status"], each["runner"]) for each in project.manifest["mutants"]] == [
        ("survived", "junit"),
        ("killed", "junit"),
    ]
