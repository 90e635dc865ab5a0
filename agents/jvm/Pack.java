import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Makes the agent's jar with the user's JDK. Arguments: this folder, an empty one, and the jar. */
final class Pack {
    private Pack() {}

    private static void run(String tool, String... arguments) {
        int status =
            ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path classes = Files.createDirectories(Path.of(arguments[1]));
        // Each call site of the usual concatenation takes milliseconds to link.
        Stream<String> options =
            Stream.of("--release", "11", "-XDstringConcat=inline", "-d", arguments[1]);
        try (Stream<Path> files = Files.walk(Path.of(arguments[0], "sabot"))) {
            Stream<String> sources = files.filter(file -> !file.getParent().endsWith("frameworks"))
                                         .map(Path::toString)
                                         .filter(file -> file.endsWith(".java"));
            run("javac", Stream.concat(options, sources).toArray(String[] ::new));
        }
        Path manifest = Files.writeString(classes.resolve("manifest"),
            "Premain-Class: sabot.Agent\nCan-Retransform-Classes: true\n");
        run("jar", "c0fm", arguments[2], manifest.toString(), "-C", arguments[1], "sabot");
    }
}
