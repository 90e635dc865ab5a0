package sabot.compile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sabot.Json;
import sabot.bytecode.Built;
import sabot.bytecode.ClassFile;
import sabot.bytecode.Difference;
import sabot.bytecode.Probes;

/** Turns mutants into classes. */
public final class Workshop {
    public final List<Source> sources = new ArrayList<>();
    public final int siteCount;
    private final Compilers compilers;
    private final Dependents dependents;
    /** By the JSON of their edits: those that the engine is about to try. */
    private final Map<String, Mutant> upcoming = new HashMap<>();

    public Workshop(Json setup, int firstSite) {
        List<Compilation> compilations =
            setup.get("build").get("compilations").list(Compilation::new);
        compilers = new Compilers(Path.of(setup.get("scratch").text()));
        dependents = new Dependents(compilations, compilers);
        int site = firstSite;
        for (String file : setup.get("files").texts()) {
            Source source = new Source(Path.of(setup.get("root").text(), file));
            sources.add(source);
            List<Compilation> own = compilations.stream()
                                        .filter(each -> each.compiles(source.path))
                                        .collect(Collectors.toList());
            source.needsBuild = own.stream().map(each -> each.output).distinct().count() > 1;
            if (own.isEmpty()) {
                // A plugin may copy it, or hand it to a compiler that sabot does not know.
                source.needsBuild = compilations.stream().anyMatch(
                    each -> !each.classesOf(source.path.getFileName().toString()).isEmpty());
                continue;
            }
            source.compilation = own.get(own.size() - 1);
            for (Map.Entry<String, byte[]> each :
                Compilers.classesOf(source.compilation, source.path).entrySet()) {
                source.classes.put(each.getKey(), new Built(each.getValue(), site));
                site = source.classes.get(each.getKey()).endSite;
            }
        }
        siteCount = site;
    }

    private Mutant mutantOf(Json message) {
        return upcoming.computeIfAbsent(Json.print(message.get("edits")),
            unused -> new Mutant(message.get("edits").list(edit -> {
                Source source = sources.get(edit.get(0).index());
                return new Edit(source, source.charAt(edit.get(1).index()),
                    source.charAt(edit.get(2).index()), edit.get(3).text());
            })));
    }

    public void foresee(Json messages) {
        upcoming.clear();
        messages.list(this::mutantOf);
    }

    public Mutant compile(Json message) throws IOException {
        Mutant mutant = mutantOf(message);
        for (Edit edit : mutant.edits) {
            if (mutant.state == null && !prepare(edit.source)) {
                boolean isAbsent = !edit.source.needsBuild
                    && mutant.edits.stream().allMatch(each -> each.source == edit.source);
                mutant.state = isAbsent ? Mutant.State.NOT_COMPILED_IN : Mutant.State.NEEDS_BUILD;
            }
        }
        if (mutant.state == null && !mutant.wasOffered) {
            Batch batch = new Batch(mutant.edits.get(0).source);
            upcoming.values().stream().filter(each -> each.state == null).forEach(batch::offer);
            batch.compile();
        }
        if (mutant.state == null) {
            mutant.state = compileAlone(mutant);
        }
        return mutant;
    }

    private static boolean hasRoomForProbes(Source source) {
        return source.classes.values().stream().allMatch(
            built -> Probes.inProject(built.bytes, built.firstSite) != null);
    }

    private boolean prepare(Source source) throws IOException {
        source.needsBuild |=
            source.compiler == null && !source.needsBuild && !hasRoomForProbes(source);
        if (source.compiler == null && source.compilation != null && !source.needsBuild) {
            source.compiler = compilers.findFaithful(source.compilation, source.path, source.text);
            source.needsBuild = source.compiler == null;
            // A plugin of the compiler may judge a copy otherwise than the method itself.
            if (source.compiler instanceof Javac
                && source.compilation.options.stream().noneMatch(
                    each -> each.startsWith("-Xplugin"))) {
                source.methods = ((Javac) source.compiler).methodsOf(source.path, source.text);
            }
        }
        return source.compiler != null;
    }

    private Mutant.State compileAlone(Mutant mutant) {
        Map<Source, List<Edit>> edits = mutant.edits.stream().collect(
            Collectors.groupingBy(edit -> edit.source, LinkedHashMap::new, Collectors.toList()));
        Source first = mutant.edits.get(0).source;
        Map<Path, String> texts = new LinkedHashMap<>();
        Map<String, Built> built = new HashMap<>();
        edits.forEach((source, own) -> {
            texts.put(source.path, Edit.apply(source.text, 0, source.text.length(), own));
            built.putAll(source.classes);
        });
        if (edits.keySet().stream().anyMatch(source -> source.compiler != first.compiler)) {
            return Mutant.State.NEEDS_BUILD;
        }
        Compiler.Product product = first.compiler.compile(texts, Map.of());
        if (product.hasCrashed || !product.errors.isEmpty()) {
            return product.hasCrashed ? Mutant.State.NEEDS_BUILD : Mutant.State.INVALID;
        }
        Difference difference = mutant.difference;
        product.classes.forEach((name, bytes) -> {
            mutant.addClass(name, bytes, first.compilation);
            if (built.containsKey(name)) {
                difference.addClass(built.get(name), new ClassFile(bytes));
            }
        });
        return dependents.compile(mutant, texts);
    }
}
