package sabot.compile;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sabot.bytecode.ClassFile;

/**
 * The files into which a compiler copies what a mutant has changed: constants, inline functions.
 */
final class Dependents {
    /** Kotlin names a variable so in each inline function, and in each copy of one. */
    private static final String INLINE_MARK = "$i$f$";
    /** The copies of a function with this annotation bear no mark, so any file may hold one. */
    private static final String UNMARKED_INLINE = "Lkotlin/internal/InlineOnly;";
    private static final String ANY_FILE = "";

    private final List<Compilation> compilations;
    private final Compilers compilers;
    private final Map<Path, String> texts = new HashMap<>();
    private final Map<Path, Optional<Compiler>> ways = new HashMap<>();

    Dependents(List<Compilation> compilations, Compilers compilers) {
        this.compilations = compilations;
        this.compilers = compilers;
    }

    private static boolean mentions(byte[] bytes, String text) {
        return new String(bytes, StandardCharsets.ISO_8859_1)
            .contains(
                new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
    }

    /** Adds the names of the constants whose values have changed. */
    private static void addConstants(
        Map<String, byte[]> built, Map<String, byte[]> changed, Set<String> names) {
        built.forEach((type, bytes) -> {
            Map<String, String> now =
                new ClassFile(changed.getOrDefault(type, bytes)).sharedConstants();
            new ClassFile(bytes).sharedConstants().forEach((name, value) -> {
                if (!value.equals(now.get(name))) {
                    names.add(name);
                }
            });
        });
    }

    private static boolean changesInlineCode(Mutant mutant, Map<String, byte[]> built) {
        return mutant.difference.names.stream()
            .flatMap(Pattern.compile("[$.-]")::splitAsStream)
            .anyMatch(name
                -> !name.isEmpty()
                    && built.values().stream().anyMatch(
                        bytes -> mentions(bytes, INLINE_MARK + name)));
    }

    private boolean depends(
        Compilation compilation, Path file, Set<String> constants, Set<String> inlined) {
        String text = texts.computeIfAbsent(file, unused -> Compilers.textOf(compilation, file));
        return constants.stream().anyMatch(name
                   -> text.contains(name)
                       && Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(text).find())
            || (compilation.isKotlin && inlined.contains(ANY_FILE)) ||
            // A class lists the files whose code it holds, for debuggers.
            inlined.stream()
                .filter(name -> !name.equals(ANY_FILE))
                .anyMatch(name
                    -> Compilers.classesOf(compilation, file)
                        .values()
                        .stream()
                        .anyMatch(bytes -> mentions(bytes, " " + name + "\n")));
    }

    /** Adds their classes to the mutant's. `edited` has the texts of its own files. */
    Mutant.State compile(Mutant mutant, Map<Path, String> edited) {
        Compilation first = mutant.edits.get(0).source.compilation;
        Set<String> constants = new HashSet<>();
        Set<String> inlined = new HashSet<>();
        for (Path file : edited.keySet()) {
            Map<String, byte[]> built = Compilers.classesOf(first, file);
            addConstants(built, mutant.classes, constants);
            if (first.isKotlin && changesInlineCode(mutant, built)) {
                inlined.add(file.getFileName().toString());
            }
            if (built.values().stream().anyMatch(bytes -> mentions(bytes, UNMARKED_INLINE))) {
                inlined.add(ANY_FILE);
            }
        }
        if (constants.isEmpty() && inlined.isEmpty()) {
            return Mutant.State.COMPILED;
        }
        mutant.difference.showsOutside = true;
        // One constant may be made of another, in any order of files.
        for (int known = -1; known < constants.size();) {
            known = constants.size();
            for (Compilation each : compilations) {
                Mutant.State state = compileIn(each, mutant, edited, constants, inlined);
                if (state != Mutant.State.COMPILED) {
                    return state;
                }
            }
        }
        return Mutant.State.COMPILED;
    }

    private Mutant.State compileIn(Compilation compilation, Mutant mutant, Map<Path, String> edited,
        Set<String> constants, Set<String> inlined) {
        Map<Path, String> files = new LinkedHashMap<>();
        Compiler compiler = null;
        for (Path file : compilation.files) {
            if (!edited.containsKey(file) && compilation.compiles(file)
                && depends(compilation, file, constants, inlined)) {
                Compiler own = ways.computeIfAbsent(file,
                                       unused
                                       -> Optional.ofNullable(compilers.findFaithful(
                                           compilation, file, texts.get(file))))
                                   .orElse(null);
                if (own == null) {
                    return Mutant.State.NEEDS_BUILD;
                }
                compiler = compiler == null || own.isThorough() ? own : compiler;
                files.put(file, texts.get(file));
            }
        }
        if (compiler == null) {
            return Mutant.State.COMPILED;
        }
        edited.keySet()
            .stream()
            .filter(compilation.files::contains)
            .forEach(file -> files.put(file, edited.get(file)));
        Compiler.Product product = compiler.compile(files, mutant.classes);
        if (product.hasCrashed || !product.errors.isEmpty()) {
            return product.hasCrashed ? Mutant.State.NEEDS_BUILD : Mutant.State.INVALID;
        }
        product.classes.forEach((name, bytes) -> mutant.addClass(name, bytes, compilation));
        files.keySet().forEach(file
            -> addConstants(Compilers.classesOf(compilation, file), product.classes, constants));
        return Mutant.State.COMPILED;
    }
}
