package sabot.build;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sabot.Agent;
import sabot.Json;

/**
 * Runs the project's test command once, without its tests, and writes down what it did. Its
 * argument is the file of the question, which it replaces with the answer.
 */
public final class Ask {
    private static final List<String> FOR_MAVEN =
        List.of("-DforkCount=1", "-Dsurefire.useModulePath=false", "-Dmaven.test.failure.ignore",
            "-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false",
            "-Dkotlin.compiler.incremental=false", "-Dmaven.build.cache.enabled=false");
    private static final List<String> FOR_GRADLE = List.of("--rerun-tasks", "--no-build-cache",
        "-Dorg.gradle.configuration-cache=false", "-Pkotlin.incremental=false");
    /** A build is over before the JVM's slower compiler has paid. */
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";
    /**
     * The quicker one's frames are larger, and javac takes several for each call of a chain. This
     * overrides .mvn/jvm.config, so it is far above what that asks for; only the used part costs.
     */
    private static final String DEEP_STACK = "-Xss256m";

    private final Json question;
    private final Path notes;

    private Ask(Json question, Path notes) {
        this.question = question;
        this.notes = notes;
    }

    private int build() throws IOException, InterruptedException {
        // A compiler that has nothing to do is not called.
        for (Path file : filesIn(Path.of(question.get("root").text()))) {
            if (file.toString().matches(".*\\.(java|kt)") && !Files.isSymbolicLink(file)) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            }
        }
        List<String> words = new ArrayList<>(
            List.of("/bin/sh", "-c", question.get("command").text() + " \"$@\"", "sh"));
        if (question.get("is_gradle").flag()) {
            words.addAll(FOR_GRADLE);
            words.addAll(List.of(
                "-I", question.get("agent").text() + "/ask.gradle", "-Psabot.notes=" + notes));
        } else {
            words.addAll(FOR_MAVEN);
        }
        ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
        String options = String.join("\" \"", Agent.options(question.get("jar").text(), notes));
        BinaryOperator<String> before = (own, added) -> added + " " + own;
        builder.environment().merge(
            "JAVA_TOOL_OPTIONS", '"' + options + "\" " + QUICK_START, before);
        builder.environment().merge("MAVEN_OPTS", DEEP_STACK, before);
        return builder.start().waitFor();
    }

    private List<Json> read(String kind) throws IOException {
        // Some versions of Kotlin's compiler pass two of the watched methods.
        Set<String> texts = new LinkedHashSet<>();
        for (Path file : filesIn(notes)) {
            texts.add(Files.readString(file));
        }
        return texts.stream()
            .map(text -> Json.parse(text).get(kind))
            .filter(Json::exists)
            .collect(Collectors.toList());
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        }
    }

    /** False if the build has written the path of this workspace into what the tests read. */
    private boolean canBeCopied(List<Json> modules) throws IOException {
        String folder = new String(question.get("folder").text().getBytes(StandardCharsets.UTF_8),
            StandardCharsets.ISO_8859_1);
        List<Path> folders = modules.stream()
                                 .flatMap(module -> module.get("classPath").texts().stream())
                                 .distinct()
                                 .map(Path::of)
                                 .filter(Files::isDirectory)
                                 .collect(Collectors.toList());
        for (Path each : folders) {
            for (Path file : filesIn(each)) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(folder)) {
                    return false;
                }
            }
        }
        return true;
    }

    private Map<String, Object> answer() throws IOException {
        Map<String, Json> byName = new LinkedHashMap<>();
        String obstacle = null;
        // Where each class gets a JVM, each has told the same.
        for (Json module : read("module")) {
            byName.putIfAbsent(
                module.get("name").text() + " " + module.get("testClasses").texts(), module);
            obstacle = obstacle == null ? module.get("obstacle").text() : obstacle;
        }
        List<Json> modules = new ArrayList<>(byName.values());
        List<Json> compilations = read("compilation");
        if (obstacle == null && (modules.isEmpty() || compilations.isEmpty())) {
            obstacle = modules.isEmpty() ? "starts no JUnit or TestNG tests"
                                         : "calls neither javac nor Kotlin's compiler";
        }
        return obstacle != null ? Map.of("obstacle", obstacle)
                                : Map.of("modules", modules, "compilations", compilations,
                                      "can_be_copied", canBeCopied(modules), "home",
                                      compilations.get(compilations.size() - 1).get("home"));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path file = Path.of(arguments[0]);
        Ask ask = new Ask(Json.parse(Files.readString(file)),
            Files.createTempDirectory(file.getParent(), "notes"));
        int status = ask.build();
        Files.writeString(file, Json.print(ask.answer()));
        System.exit(status);
    }
}
