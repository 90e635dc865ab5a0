package sabot.compile;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sabot.Json;
import sabot.bytecode.ClassFile;

/** One call of a compiler in the project's build. */
public final class Compilation {
    private static final Set<String> PATHS =
        Set.of("-classpath", "-cp", "--class-path", "--module-path", "-p");
    /** These say where things are, which sabot decides, or belong to the module system. */
    private static final Set<String> DROPPED =
        Set.of("-d", "-s", "-h", "-sourcepath", "--source-path", "--module-version",
            "--patch-module", "--add-reads", "--add-modules", "-encoding");

    final boolean isKotlin;
    final Path output;
    final List<String> classPath = new ArrayList<>();
    /** Less those above, and less any that would make warnings errors. */
    final List<String> options = new ArrayList<>();
    final List<Path> files = new ArrayList<>();
    final String encoding;
    /** The jars of Kotlin's compiler. */
    final List<String> compiler;
    private Map<String, Map<String, byte[]>> classesByFileName;

    public Compilation(Json facts) {
        isKotlin = facts.get("language").text().equals("kotlin");
        compiler = facts.get("compiler").texts();
        Map<String, String> dropped = new HashMap<>();
        for (Iterator<String> words = facts.get("options").texts().iterator(); words.hasNext();) {
            String word = words.next();
            if (PATHS.contains(word)) {
                classPath.addAll(Arrays.asList(words.next().split(File.pathSeparator)));
            } else if (DROPPED.contains(word)) {
                dropped.put(word, words.next());
            } else if (word.endsWith(".java") || word.endsWith(".kt")
                || (isKotlin && isFolderOfSources(word))) {
                files.addAll(filesIn(Path.of(word), ".*\\.(java|kt)"));
            } else if (
                !word.matches(
                    "-Werror|-Xlint.*|-Xdoclint.*|-verbose|--(add-modules|patch-module|module-version)=.*")) {
                options.add(word);
            }
        }
        output = Path.of(dropped.getOrDefault("-d", "/dev/null"));
        encoding = dropped.getOrDefault("-encoding", "UTF-8");
        classPath.removeIf(String::isEmpty);
        classPath.add(0, output.toString());
    }

    private boolean isFolderOfSources(String word) {
        boolean isValue =
            !options.isEmpty() && options.get(options.size() - 1).matches("-(jdk|kotlin)-home");
        return word.startsWith("/") && !isValue;
    }

    static List<Path> filesIn(Path folder, String pattern) {
        try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            return all.filter(file -> file.toString().matches(pattern))
                .sorted()
                .collect(Collectors.toList());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Kotlin's compiler also reads the Java beside its own files. */
    boolean compiles(Path file) {
        return file.toString().endsWith(".kt") == isKotlin && files.contains(file);
    }

    /** By name: the classes that the build has made of the files of that name, in any folder. */
    Map<String, byte[]> classesOf(String fileName) {
        if (classesByFileName == null) {
            classesByFileName = new HashMap<>();
            for (Path path : filesIn(output, "(?!.*/META-INF/versions/).*\\.class")) {
                byte[] bytes = read(path);
                ClassFile file = new ClassFile(bytes);
                // Without debugging information, a class is taken to lie in the file of its name.
                String usual = file.name.replaceAll(".*\\.|\\$.*", "") + ".java";
                classesByFileName
                    .computeIfAbsent(file.sourceFile() == null ? usual : file.sourceFile(),
                        unused -> new TreeMap<>())
                    .put(file.name, bytes);
            }
        }
        return classesByFileName.getOrDefault(fileName, Map.of());
    }
}
