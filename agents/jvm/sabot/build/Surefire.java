package sabot.build;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import sabot.Json;

/** This JVM, which Maven has started for the tests of one module. */
final class Surefire {
    /** By a part of the name of Surefire's provider. */
    private static final Map<String, String> FRAMEWORKS = Map.of(".junitplatform.", "Platform",
        ".junitcore.", "JUnit4", ".junit4.", "JUnit4", ".testng.", "TestNg");

    private final Path file;
    private final Properties settings;
    private final Properties system;

    /** Surefire 2.20 and later give a folder and names in it; earlier ones, paths. */
    Surefire(String[] arguments) throws IOException {
        Path first = Path.of(arguments[0]);
        int at = Files.isDirectory(first) ? 2 : 0;
        file = first.resolve(arguments[at]);
        settings = load(file);
        system =
            arguments.length > at + 1 ? load(first.resolve(arguments[at + 1])) : new Properties();
    }

    private static Properties load(Path path) throws IOException {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(path)) {
            properties.load(in);
        }
        return properties;
    }

    private String get(String key) {
        return settings.getProperty(key, "");
    }

    private List<String> numbered(String prefix) {
        List<String> items = new ArrayList<>();
        while (settings.containsKey(prefix + items.size())) {
            items.add(get(prefix + items.size()));
        }
        return items;
    }

    private List<String> split(String key) {
        return Arrays.stream(get(key).split(","))
            .map(String::strip)
            .filter(each -> !each.isEmpty())
            .collect(Collectors.toList());
    }

    private String framework() {
        return FRAMEWORKS.keySet()
            .stream()
            .filter(get("providerConfiguration")::contains)
            .map(FRAMEWORKS::get)
            .findAny()
            .orElse(null);
    }

    private List<String> classPath() {
        List<String> path = numbered("classPathUrl.");
        numbered("surefireClassPathUrl.")
            .stream()
            .filter(each -> !each.contains("/org/apache/maven/"))
            .forEach(path::add);
        return path;
    }

    private List<String> testClasses() {
        List<String> classes = numbered("tc.");
        if (get("runOrder").toLowerCase().endsWith("alphabetical")) {
            classes.sort(get("runOrder").toLowerCase().startsWith("reverse")
                    ? Collections.reverseOrder()
                    : null);
        }
        return classes;
    }

    private Properties parameters() throws IOException {
        Properties parameters = new Properties();
        parameters.load(new StringReader(get("configurationParameters")));
        settings.stringPropertyNames()
            .stream()
            .filter(key -> key.startsWith("testng."))
            .forEach(key -> parameters.put(key, get(key)));
        return parameters;
    }

    /** The classes have been chosen already; -Dtest=Class#one+other chooses among their methods. */
    private List<String> patterns(boolean excludes) {
        List<String> patterns = new ArrayList<>();
        for (String each :
            get("requestedTest").contains("#") ? split("requestedTest") : List.<String>of()) {
            String[] parts = each.replaceFirst("^!", "").split("#");
            String type =
                parts[0].replaceFirst("\\.(java|class|\\*)$", "").replaceFirst(".*[/.]", "");
            for (String method : (parts.length > 1 ? parts[1] : "*").split("\\+")) {
                if (each.startsWith("!") == excludes) {
                    patterns.add((type.isEmpty() ? "*" : type) + "." + method);
                }
            }
        }
        return patterns;
    }

    private String obstacle(List<String> jvmArguments) {
        boolean choosesMethods = get("requestedTest").isEmpty()
            ? (numbered("includes") + " " + numbered("excludes")).contains("#")
            : get("requestedTest").matches("(?=.*#).*(%regex|\\?).*");
        return framework() == null ? "runs tests with " + get("providerConfiguration")
            : jvmArguments.stream().anyMatch(each -> each.startsWith("--patch-module"))
            ? "runs tests on the module path"
            : choosesMethods ? "chooses test methods by patterns that sabot does not know"
            : settings.containsKey("listener") && framework().equals("TestNg")
            ? "gives TestNG listeners of its own"
            : null;
    }

    Map<String, Object> describe() throws IOException {
        List<String> jvmArguments =
            new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        if (get("enableAssertions").equals("true")) {
            jvmArguments.add("-ea");
        }
        return Json.object("name", get("testClassesDirectory"), "obstacle", obstacle(jvmArguments),
            "java", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "jvmArguments", jvmArguments, "folder", new File("").getAbsolutePath(), "env",
            System.getenv(), "classPath", classPath(), "properties", system, "framework",
            framework(), "testClasses", testClasses(), "isolatesClasses",
            settings.containsKey("forkTestSet"), "retries",
            Integer.valueOf(settings.getProperty("rerunFailingTestsCount", "0")), "parameters",
            parameters(), "groups", split("groups"), "excludedGroups", split("excludegroups"),
            "engines", split("includejunit5engines"), "excludedEngines",
            split("excludejunit5engines"), "suites", numbered("testSuiteXmlFiles"), "includes",
            List.of(patterns(false)), "excludes", patterns(true));
    }

    /** Maven goes on to the next module as if this one had no tests. */
    void dropTests() throws IOException {
        settings.keySet().removeIf(key -> key.toString().startsWith("tc."));
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
    }
}
