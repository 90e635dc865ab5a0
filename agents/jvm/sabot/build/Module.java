package sabot.build;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sabot.Json;

/** Tests that the build runs together, and the JVM that it gives them. */
public final class Module {
    public final String java;
    public final List<String> jvmArguments;
    public final String folder;
    public final Map<String, String> env;
    public final List<String> classPath;
    public final Map<String, String> properties;
    /** A class in sabot.frameworks. */
    public final String framework;
    public final List<String> testClasses;
    /** The build gives each class a JVM of its own. */
    public final boolean isolatesClasses;
    /** How often the build tries a failed test again. */
    public final int retries;
    /** For the JUnit Platform. */
    public final Map<String, String> parameters;
    /** Tags, categories or groups, as the framework calls them. */
    public final List<String> groups;
    public final List<String> excludedGroups;
    public final List<String> engines;
    public final List<String> excludedEngines;
    /** TestNG's XML files. */
    public final List<String> suites;
    /** A test has to match each of these. */
    private final List<Pattern> includes;
    private final Pattern excludes;

    public Module(Json facts) {
        java = facts.get("java").text();
        jvmArguments = facts.get("jvmArguments").texts();
        folder = facts.get("folder").text();
        env = facts.get("env").map(Json::text);
        classPath = facts.get("classPath").texts();
        properties = facts.get("properties").map(Json::text);
        framework = facts.get("framework").text();
        testClasses = facts.get("testClasses").texts();
        isolatesClasses = facts.get("isolatesClasses").flag();
        retries = facts.get("retries").index();
        parameters = facts.get("parameters").map(Json::text);
        groups = facts.get("groups").texts();
        excludedGroups = facts.get("excludedGroups").texts();
        engines = facts.get("engines").texts();
        excludedEngines = facts.get("excludedEngines").texts();
        suites = facts.get("suites").texts();
        includes = facts.get("includes")
                       .list(each -> anyOf(each.texts().isEmpty() ? List.of("*") : each.texts()));
        excludes = anyOf(facts.get("excludes").texts());
    }

    /** It names classes or methods, may have stars, and may go without their package. */
    private static String patternOf(String glob) {
        String parts = Arrays.stream(glob.split("\\*", -1))
                           .map(Pattern::quote)
                           .collect(Collectors.joining(".*"));
        return (glob.matches("\\p{Lu}.*") ? "(.*\\.)?" : "") + parts + "(\\.[^.]*|\\$.*|\\[.*)?";
    }

    private static Pattern anyOf(List<String> globs) {
        return Pattern.compile(
            globs.stream().map(Module::patternOf).collect(Collectors.joining("|")));
    }

    public boolean includes(String type, String method) {
        String name = type + "." + method;
        return includes.stream().allMatch(each -> each.matcher(name).matches())
            && !excludes.matcher(name).matches();
    }
}
