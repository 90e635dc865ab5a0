package sabot.compile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sabot.bytecode.Built;
import sabot.bytecode.ClassFile;
import sabot.bytecode.Difference;
import sabot.bytecode.Probes;

/**
 * Compiles many mutants of a file at once, each as a copy of its method. The copy's code then takes
 * the place of the original's. Unlike a switch, a copy is valid exactly where the plain edit is.
 */
final class Batch {
    private static final String MARK = "$sabot$";

    private static final class Copy {
        Mutant mutant;
        Method method;
        String suffix;
        /** In the batch's text. */
        int start;
        int end;
    }

    private final Source source;
    private final List<Copy> copies = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    /** By line of the batch, that of the source. */
    private final List<Integer> lines = new ArrayList<>();

    Batch(Source source) {
        this.source = source;
    }

    static int countLines(String text) {
        int count = 0;
        for (int at = 0; at < text.length(); at++) {
            char each = text.charAt(at);
            count += each == '\n' || each == '\r' && !text.startsWith("\n", at + 1) ? 1 : 0;
        }
        return count;
    }

    /** Takes it if all of its edits lie in one method that can be copied. */
    void offer(Mutant mutant) {
        mutant.wasOffered |= mutant.edits.get(0).source == source;
        for (Method method : source.methods) {
            if (mutant.edits.stream().allMatch(
                    edit -> edit.source == source && method.holds(edit))) {
                Copy copy = new Copy();
                copy.mutant = mutant;
                copy.method = method;
                copy.suffix = MARK + copies.size() + "$";
                copies.add(copy);
            }
        }
    }

    private void append(String part, int offset) {
        int first = source.lineAt(offset);
        for (int line = first, last = first + countLines(part); line <= last; line++) {
            lines.add(line);
        }
        text.append(part).append('\n');
    }

    private void write() {
        text.setLength(0);
        lines.clear();
        lines.add(0);
        int copied = 0;
        for (Copy copy : copies) {
            append(source.text.substring(copied, copy.method.end), copied);
            copied = copy.method.end;
            copy.start = text.length();
            append(
                copy.method.copy(source.text, copy.suffix, copy.mutant.edits), copy.method.start);
            copy.end = text.length();
        }
        append(source.text.substring(copied), copied);
    }

    private boolean dropInvalid(List<Long> errors) {
        for (Copy copy : copies) {
            if (errors.stream().anyMatch(offset -> copy.start <= offset && offset < copy.end)) {
                copy.mutant.state = Mutant.State.INVALID;
            }
        }
        return copies.removeIf(copy -> copy.mutant.state != null);
    }

    /** Leaves the mutants that it cannot decide without a state. */
    void compile() {
        copies.sort(Comparator.comparingInt(copy -> copy.method.start));
        while (!copies.isEmpty()) {
            write();
            Compiler.Product product =
                source.compiler.compile(Map.of(source.path, text.toString()), Map.of());
            if (product.hasCrashed || !dropInvalid(product.errors)) {
                if (!product.hasCrashed && product.errors.isEmpty()
                    && product.classes.keySet().equals(source.classes.keySet())) {
                    share(product.classes);
                }
                return;
            }
        }
    }

    private void share(Map<String, byte[]> classes) {
        Map<String, byte[]> withoutCopies = new HashMap<>();
        Map<String, String> owners = new HashMap<>();
        classes.replaceAll(
            (name, bytes)
                -> Probes.withLines(bytes, line -> lines.get(Math.min(line, lines.size() - 1))));
        classes.forEach((name, bytes) -> {
            ClassFile file = new ClassFile(bytes);
            file.dropMethods(MARK).forEach(
                method -> owners.put(method.substring(method.indexOf(MARK)), name));
            // A copy may need a new helper in another class, to get at what is private there.
            if (!Difference.haveSameMethods(source.classes.get(name).file, file)) {
                withoutCopies.put(name, file.toBytes());
            }
        });
        for (Copy copy : copies) {
            Built built = source.classes.get(owners.get(copy.suffix));
            ClassFile file = new ClassFile(classes.get(built.file.name));
            copy.mutant.difference.addMethod(built, file, file.replaceOriginal(copy.suffix));
            file.dropMethods(MARK);
            withoutCopies.forEach(
                (name, bytes) -> copy.mutant.addClass(name, bytes, source.compilation));
            copy.mutant.addClass(file.name, file.toBytes(), source.compilation);
            copy.mutant.state = Mutant.State.COMPILED;
        }
    }
}
