package sabot.compile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import sabot.bytecode.Difference;

/** Edits, and what the compiler makes of them. */
public final class Mutant {
    public enum State { COMPILED, INVALID, NOT_COMPILED_IN, NEEDS_BUILD }

    final List<Edit> edits;
    boolean wasOffered;
    /** Null until it has been tried. */
    public State state;
    /** By name: those that take the place of the build's, and the folders where those lie. */
    public final Map<String, byte[]> classes = new HashMap<>();
    public final Map<String, String> folders = new HashMap<>();
    public final Difference difference = new Difference();

    Mutant(List<Edit> edits) {
        this.edits = edits;
    }

    void addClass(String name, byte[] bytes, Compilation compilation) {
        classes.put(name, bytes);
        folders.put(name, compilation.output.toString());
    }

    public boolean isSeenBy(Set<Source> sources) {
        return edits.stream().anyMatch(edit -> sources.contains(edit.source));
    }

    /** The code of the lines where it begins. */
    public Set<Integer> sitesOfLines() {
        Set<Integer> sites = new TreeSet<>();
        edits.forEach(edit
            -> edit.source.classes.values().forEach(
                built -> built.addLine(edit.source.lineAt(edit.start), sites)));
        return sites;
    }

    /** The entries of all methods of its files. */
    public Set<Integer> sitesOfFiles() {
        Set<Integer> sites = new TreeSet<>();
        edits.forEach(
            edit -> edit.source.classes.values().forEach(built -> built.addEntries(sites)));
        return sites;
    }
}
