package sabot.bytecode;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A class of a source, as the project's build has made it, and the sites that Probes gives it. */
public final class Built {
    public final byte[] bytes;
    public final ClassFile file;
    public final int firstSite;
    public final int endSite;
    private final Map<String, Integer> entries = new HashMap<>();

    public Built(byte[] bytes, int firstSite) {
        this.bytes = bytes;
        this.firstSite = firstSite;
        file = new ClassFile(bytes);
        int next = firstSite;
        for (ClassFile.Member method : file.methods) {
            Code code = Code.of(file, method);
            if (code != null) {
                entries.put(method.key(), next);
                next += code.blocks().cardinality();
            }
        }
        endSite = next;
    }

    int siteAt(ClassFile.Member method, BitSet blocks, int offset) {
        return entries.get(method.key()) + blocks.get(1, offset + 1).cardinality();
    }

    void addEntry(ClassFile.Member method, Set<Integer> sites) {
        if (entries.containsKey(method.key())) {
            sites.add(entries.get(method.key()));
        }
    }

    public void addEntries(Set<Integer> sites) {
        sites.addAll(entries.values());
    }

    public void addLine(int line, Set<Integer> sites) {
        for (ClassFile.Member method : file.methods) {
            Code code = Code.of(file, method);
            int offset = code == null ? -1 : code.offsetOfLine(line);
            if (offset >= 0) {
                sites.add(siteAt(method, code.blocks(), offset));
            }
        }
    }
}
