package sabot.compile;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sabot.bytecode.Built;
import sabot.bytecode.ClassFile;
import sabot.bytecode.Difference;

/** Finds a way to compile a file that gives the very code which the build has made of it. */
final class Compilers {
    private static final Pattern COMMENTS = Pattern.compile("//.*|/\\*(?s:.*?)\\*/");
    private static final Pattern PACKAGE = Pattern.compile("(?<![\\w.])package\\s+([^\\s;]+)");

    private final Path scratch;
    /** The quicker first. */
    private final Map<Compilation, List<Compiler>> ways = new HashMap<>();

    Compilers(Path scratch) {
        this.scratch = scratch;
    }

    static String textOf(Compilation compilation, Path file) {
        return new String(Compilation.read(file), Charset.forName(compilation.encoding));
    }

    /** By name: those that the build has made of the file. */
    static Map<String, byte[]> classesOf(Compilation compilation, Path file) {
        Map<String, byte[]> classes =
            new TreeMap<>(compilation.classesOf(file.getFileName().toString()));
        if (classes.keySet().stream().map(Compilers::packageOf).distinct().count() > 1) {
            Matcher own =
                PACKAGE.matcher(COMMENTS.matcher(textOf(compilation, file)).replaceAll(" "));
            String home = own.find() ? own.group(1).replace("`", "") : "";
            classes.keySet().removeIf(name -> !packageOf(name).equals(home));
        }
        return classes;
    }

    private static String packageOf(String name) {
        return name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    }

    private static boolean isFaithful(Compiler.Product product, Map<String, byte[]> built) {
        Difference difference = new Difference();
        if (product.hasCrashed || !product.errors.isEmpty()
            || !product.classes.keySet().containsAll(built.keySet())) {
            return false;
        }
        built.forEach((name, bytes)
                          -> difference.addClass(
                              new Built(bytes, 0), new ClassFile(product.classes.get(name))));
        return difference.isNone();
    }

    /** Null if there is none: the build changes classes after the compiler, say. */
    Compiler findFaithful(Compilation compilation, Path file, String text) {
        List<Compiler> known = ways.computeIfAbsent(compilation,
            unused
            -> compilation.isKotlin
                ? List.of(new Kotlinc(compilation, false, scratch),
                      new Kotlinc(compilation, true, scratch))
                : List.of(new Javac(compilation, false), new Javac(compilation, true)));
        Map<String, byte[]> built = classesOf(compilation, file);
        return known.stream()
            .filter(way -> isFaithful(way.compile(Map.of(file, text), Map.of()), built))
            .findFirst()
            .orElse(null);
    }
}
