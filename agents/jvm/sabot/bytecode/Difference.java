package sabot.bytecode;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a mutant's classes differ from those of the build. A test that runs none of it is spared.
 */
public final class Difference {
    public final Set<Integer> sites = new TreeSet<>();
    /** It can be seen without running any of that: a constant, say. */
    public boolean showsOutside;

    /** Of the classes and methods that hold the sites, with a dot between. */
    public final Set<String> names = new TreeSet<>();

    /** Lambdas apart, which no other class calls. */
    public static boolean haveSameMethods(ClassFile one, ClassFile other) {
        return Stream.of(one, other)
                   .map(file
                       -> file.methodsByKey()
                           .keySet()
                           .stream()
                           .filter(key -> !key.startsWith("lambda$"))
                           .collect(Collectors.toSet()))
                   .distinct()
                   .count()
            == 1;
    }

    public boolean isNone() {
        return sites.isEmpty() && !showsOutside;
    }

    private static Set<String> describeFields(ClassFile file) {
        return file.fields.stream()
            .filter(field -> !field.is(ClassFile.SYNTHETIC))
            .map(field -> field.access + field.key() + file.constantOf(field))
            .collect(Collectors.toSet());
    }

    public void addClass(Built built, ClassFile mutant) {
        showsOutside |= !describeFields(built.file).equals(describeFields(mutant));
        Map<String, ClassFile.Member> unmatched = mutant.methodsByKey();
        for (ClassFile.Member method : built.file.methods) {
            ClassFile.Member other = unmatched.remove(method.key());
            // Lambdas are compared where they are made, and a missing helper where it was called.
            if (!method.is(ClassFile.SYNTHETIC)
                || (other != null && !method.name.contains("lambda$"))) {
                addMethod(built, method, mutant, other);
            }
        }
        showsOutside |= unmatched.values().stream().anyMatch(each -> !each.is(ClassFile.SYNTHETIC));
    }

    public void addMethod(Built built, ClassFile mutant, String key) {
        addMethod(
            built, built.file.methodsByKey().get(key), mutant, mutant.methodsByKey().get(key));
    }

    private void addMethod(
        Built built, ClassFile.Member method, ClassFile mutant, ClassFile.Member other) {
        Code code = Code.of(built.file, method);
        int known = sites.size();
        if (other == null || other.access != method.access) {
            built.addEntry(method, sites);
            showsOutside |= other == null && !method.name.startsWith("<");
        }
        if (other != null && code != null && Code.of(mutant, other) != null) {
            new Alignment(built, method, code, mutant, Code.of(mutant, other)).addSites();
        }
        if (sites.size() > known) {
            names.add(built.file.name + "." + method.name);
        }
    }

    /** Two versions of a method, which have a beginning and an end in common. */
    private final class Alignment {
        private final Built built;
        private final ClassFile.Member method;
        private final ClassFile mutant;
        private final Listing before;
        private final Listing after;
        private final BitSet blocks;
        /** What differs, in `before`; in `after` it ends `growth` later. */
        private int start;
        private int end;
        private final int growth;

        Alignment(Built built, ClassFile.Member method, Code code, ClassFile mutant, Code other) {
            this.built = built;
            this.method = method;
            this.mutant = mutant;
            before = new Listing(built.file, code);
            after = new Listing(mutant, other);
            blocks = code.blocks();
            growth = after.size() - before.size();
            while (start < Math.min(before.size(), after.size()) && areAlike(start, start)) {
                start++;
            }
            end = before.size();
            while (Math.min(end, end + growth) > start && areAlike(end - 1, end - 1 + growth)) {
                end--;
            }
        }

        private boolean areAlike(int index, int other) {
            return before.texts.get(index).equals(after.texts.get(other));
        }

        private void addSite(int index) {
            int within = Math.max(0, Math.min(index, before.size() - 1));
            sites.add(built.siteAt(method, blocks, before.code.instructions.get(within).offset));
        }

        /** Whether going on at `index` is the same as at `other`, or has a site anyway. */
        private boolean leadsAlike(int index, int other) {
            return index < start ? other == index : index < end || other == index + growth;
        }

        void addSites() {
            for (int index = 0; index < before.size(); index++) {
                if (index < start || index >= end) {
                    compare(index, index < start ? index : index + growth);
                } else {
                    addSite(index);
                    before.lambdas.get(index).forEach(lambda -> built.addEntry(lambda, sites));
                }
            }
            if (start == end && growth > 0) {
                addSite(start - 1);
            }
            if (!haveLikeHandlers()) {
                built.addEntry(method, sites);
            }
        }

        private void compare(int index, int other) {
            int[] targets = before.targetsOf(index);
            int[] others = after.targetsOf(other);
            for (int nth = 0; nth < targets.length; nth++) {
                if (!leadsAlike(targets[nth], others[nth])) {
                    addSite(index);
                }
            }
            List<ClassFile.Member> lambdas = before.lambdas.get(index);
            for (int nth = 0; nth < lambdas.size(); nth++) {
                addMethod(built, lambdas.get(nth), mutant, after.lambdas.get(other).get(nth));
            }
        }

        /** Whether a range that begins or ends there covers the same of the common instructions. */
        private boolean boundsAlike(int index, int other) {
            return index < start ? other == index
                : index > end    ? other == index + growth
                                 : start <= other && other <= end + growth;
        }

        private boolean haveLikeHandlers() {
            boolean areAlike = before.code.handlers.size() == after.code.handlers.size();
            for (int nth = 0; areAlike && nth < before.code.handlers.size(); nth++) {
                int[] own = before.code.handlers.get(nth);
                int[] other = after.code.handlers.get(nth);
                areAlike = boundsAlike(before.indexAt(own[0]), after.indexAt(other[0]))
                    && boundsAlike(before.indexAt(own[1]), after.indexAt(other[1]))
                    && leadsAlike(before.indexAt(own[2]), after.indexAt(other[2]))
                    && before.caughtBy(own).equals(after.caughtBy(other));
            }
            return areAlike;
        }
    }
}
