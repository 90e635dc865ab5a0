package sabot.bytecode;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** Puts the calls of sabot.host.Probe into a class. They add no member, no frame and no line. */
public final class Probes {
    public static final int NO_SITES = -1;
    private static final byte[] NOTHING = {};

    private final ClassFile file;
    private final Map<String, Integer> probes = new HashMap<>();
    private int nextSite;

    private Probes(byte[] bytes, int firstSite) {
        file = new ClassFile(bytes);
        nextSite = firstSite;
    }

    /**
     * With a count of steps, a note that it is initialised, and a site for each block unless
     * NO_SITES is given. Null if there is no room for these.
     */
    public static byte[] inProject(byte[] bytes, int firstSite) {
        try {
            Probes probes = new Probes(bytes, firstSite);
            probes.file.methods.forEach(probes::watch);
            return probes.file.toBytes();
        } catch (Bytes.TooLarge error) {
            return null;
        }
    }

    /**
     * Has methods of the JDK call `probe`, with their last parameter if it is an int, or with 0.
     */
    public static byte[] inJdk(byte[] bytes, String name, String probe) {
        Probes probes = new Probes(bytes, NO_SITES);
        for (ClassFile.Member method : probes.file.methods) {
            Code code = method.name.equals(name) ? Code.of(probes.file, method) : null;
            if (code != null) {
                byte[] call = probes.call(probe, "(I)V", probes.loadLastInt(method)).toArray();
                method.attributes.put(
                    "Code", Insertion.apply(code, each -> each.offset == 0 ? call : NOTHING));
            }
        }
        return probes.file.toBytes();
    }

    /** Has the methods whose keys match hand arguments, by slot, to methods of sabot.build.Spy. */
    public static byte[] inTool(byte[] bytes, String pattern, Map<Integer, String> takers) {
        ClassFile file = new ClassFile(bytes);
        for (ClassFile.Member method : file.methods) {
            Code code = method.key().matches(pattern) ? Code.of(file, method) : null;
            if (code == null) {
                continue;
            }
            Bytes calls = new Bytes();
            new TreeMap<>(takers).headMap(slotsOf(method).length()).forEach((slot, taker) -> {
                int index = file.pool.addMethod("sabot/build/Spy", taker, "(Ljava/lang/Object;)V");
                calls.u1(Instruction.ALOAD)
                    .u1(slot)
                    .u1(Instruction.INVOKE_STATIC)
                    .u2(index)
                    .u1(0)
                    .u2(0);
            });
            method.attributes.put("Code",
                Insertion.apply(code, each -> each.offset == 0 ? calls.toArray() : NOTHING));
        }
        return file.toBytes();
    }

    public static byte[] withLines(byte[] bytes, IntUnaryOperator lineOf) {
        ClassFile file = new ClassFile(bytes);
        file.methods.forEach(method -> Code.renumberLines(file, method, lineOf));
        return file.toBytes();
    }

    /** A letter for each slot that its arguments take. */
    private static String slotsOf(ClassFile.Member method) {
        String types = method.descriptor.substring(1, method.descriptor.indexOf(')'));
        return (method.is(ClassFile.STATIC) ? "" : "L")
            + types.replaceAll("\\[*L[^;]*;|\\[+.", "L").replaceAll("[JD]", "..");
    }

    private Bytes loadLastInt(ClassFile.Member method) {
        String slots = slotsOf(method);
        return slots.endsWith("I") ? new Bytes().u1(Instruction.ILOAD).u1(slots.length() - 1).u2(0)
                                   : load(0);
    }

    private Bytes load(int number) {
        return new Bytes().u1(Instruction.LDC_W).u2(file.pool.addInteger(number)).u1(0);
    }

    /** Four bytes, with the one that does nothing. */
    private Bytes call(String probe, String descriptor, Bytes out) {
        int index = probes.computeIfAbsent(
            probe, name -> file.pool.addMethod("sabot/host/Probe", name, descriptor));
        return out.u1(Instruction.INVOKE_STATIC).u2(index).u1(0);
    }

    private void watch(ClassFile.Member method) {
        Code code = Code.of(file, method);
        if (code == null) {
            return;
        }
        BitSet blocks = nextSite == NO_SITES ? new BitSet() : code.blocks();
        BitSet roundabouts = code.roundabouts();
        boolean initializes = method.name.equals("<clinit>");
        method.attributes.put("Code", Insertion.apply(code, each -> {
            boolean isEnd = initializes && each.opcode == Instruction.RETURN;
            if (!isEnd && !blocks.get(each.offset) && !roundabouts.get(each.offset)) {
                return NOTHING;
            }
            Bytes calls =
                blocks.get(each.offset) ? call("hit", "(I)V", load(nextSite++)) : new Bytes();
            if (roundabouts.get(each.offset)) {
                call("step", "()V", calls);
            }
            return (isEnd ? call("initialized", "()V", calls) : calls).toArray();
        }));
    }
}
