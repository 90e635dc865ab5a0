package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Those of a class, a member or a method's code. */
final class Attributes {
    private static final class Attribute {
        int nameIndex;
        String name;
        byte[] data;
    }

    private final List<Attribute> all = new ArrayList<>();

    Attributes(ByteBuffer in, ConstantPool pool) {
        for (int left = in.getChar(); left > 0; left--) {
            Attribute each = new Attribute();
            each.name = pool.text(each.nameIndex = in.getChar());
            each.data = Bytes.take(in, in.getInt());
            all.add(each);
        }
    }

    void write(Bytes out) {
        out.u2(all.size());
        all.forEach(each -> out.u2(each.nameIndex).u4(each.data.length).all(each.data));
    }

    /** Null if there is none. */
    ByteBuffer get(String name) {
        for (Attribute each : all) {
            if (each.name.equals(name)) {
                return ByteBuffer.wrap(each.data);
            }
        }
        return null;
    }

    /** Replaces one that is there. */
    void put(String name, byte[] data) {
        rewrite((found, old) -> found.equals(name) ? data : old.array());
    }

    /** Drops those for which `change` gives null. */
    void rewrite(BiFunction<String, ByteBuffer, byte[]> change) {
        all.forEach(each -> each.data = change.apply(each.name, ByteBuffer.wrap(each.data)));
        all.removeIf(each -> each.data == null);
    }
}
