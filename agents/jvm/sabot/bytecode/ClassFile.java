package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A class, read as far as sabot changes it. The JDK has no such reader before version 24. */
public final class ClassFile {
    static final int PRIVATE = 2, STATIC = 8, SYNTHETIC = 0x1000;

    /** A field or a method. */
    public static final class Member {
        final int access;
        final int nameIndex;
        final int descriptorIndex;
        final Attributes attributes;
        public final String name;
        public final String descriptor;

        private Member(ByteBuffer in, ConstantPool pool) {
            access = in.getChar();
            name = pool.text(nameIndex = in.getChar());
            descriptor = pool.text(descriptorIndex = in.getChar());
            attributes = new Attributes(in, pool);
        }

        String key() {
            return name + descriptor;
        }

        boolean is(int flag) {
            return (access & flag) != 0;
        }
    }

    private final byte[] head;
    final ConstantPool pool;
    private final byte[] ancestry;
    final List<Member> fields;
    final List<Member> methods;
    final Attributes attributes;
    /** With dots. */
    public final String name;

    public ClassFile(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        head = Bytes.take(in, 8);
        pool = new ConstantPool(in);
        name = pool.text(pool.field(in.getChar(in.position() + 2), 1)).replace('/', '.');
        ancestry = Bytes.take(in, 8 + 2 * in.getChar(in.position() + 6));
        fields = readMembers(in);
        methods = readMembers(in);
        attributes = new Attributes(in, pool);
    }

    private List<Member> readMembers(ByteBuffer in) {
        List<Member> members = new ArrayList<>();
        for (int left = in.getChar(); left > 0; left--) {
            members.add(new Member(in, pool));
        }
        return members;
    }

    public byte[] toBytes() {
        Bytes out = new Bytes().all(head);
        pool.write(out);
        out.all(ancestry);
        for (List<Member> members : List.of(fields, methods)) {
            out.u2(members.size());
            for (Member member : members) {
                out.u2(member.access).u2(member.nameIndex).u2(member.descriptorIndex);
                member.attributes.write(out);
            }
        }
        attributes.write(out);
        return out.toArray();
    }

    /** The name of its source, without a folder; or null. */
    public String sourceFile() {
        ByteBuffer attribute = attributes.get("SourceFile");
        return attribute == null ? null : pool.text(attribute.getChar());
    }

    /** By name and descriptor. */
    Map<String, Member> methodsByKey() {
        Map<String, Member> found = new LinkedHashMap<>();
        methods.forEach(method -> found.put(method.key(), method));
        return found;
    }

    /** The values that a compiler copies into other classes, by name. */
    public Map<String, String> sharedConstants() {
        Map<String, String> constants = new TreeMap<>();
        fields.stream()
            .filter(field -> !field.is(PRIVATE))
            .forEach(field -> constants.put(field.name, constantOf(field)));
        return constants;
    }

    String constantOf(Member field) {
        ByteBuffer attribute = field.attributes.get("ConstantValue");
        return attribute == null ? "" : pool.describe(attribute.getChar());
    }

    /** Removes those that the source declares with `mark` in their names, and returns the names. */
    public List<String> dropMethods(String mark) {
        List<String> names = new ArrayList<>();
        methods.removeIf(method
            -> method.name.contains(mark) && !method.is(SYNTHETIC) && names.add(method.name));
        return names;
    }

    /** Gives the code of the method with that suffix to the one without, and returns its key. */
    public String replaceOriginal(String suffix) {
        Member copy =
            methods.stream().filter(method -> method.name.endsWith(suffix)).findAny().orElseThrow();
        String key = copy.name.substring(0, copy.name.length() - suffix.length()) + copy.descriptor;
        methodsByKey().get(key).attributes.put("Code", copy.attributes.get("Code").array());
        return key;
    }
}
