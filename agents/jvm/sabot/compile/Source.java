package sabot.compile;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sabot.bytecode.Built;

/** A file to mutate. */
public final class Source {
    final Path path;
    /** Null if the build does not compile it. */
    Compilation compilation;
    /** By name. */
    public final Map<String, Built> classes = new LinkedHashMap<>();
    /** Only the build can give its mutants to all the tests that would see them. */
    public boolean needsBuild;

    String text;
    private byte[] bytes;
    /** One that makes of it what the build has made; null until that is known. */
    Compiler compiler;
    List<Method> methods = List.of();

    Source(Path path) {
        this.path = path;
    }

    public void setText(String given) {
        text = given;
        bytes = given.getBytes(StandardCharsets.UTF_8);
    }

    /** The engine counts in bytes. */
    int charAt(int offset) {
        return bytes.length == text.length()
            ? offset
            : new String(bytes, 0, offset, StandardCharsets.UTF_8).length();
    }

    int lineAt(int offset) {
        return 1 + Batch.countLines(text.substring(0, offset));
    }
}
