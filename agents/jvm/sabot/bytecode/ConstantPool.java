package sabot.bytecode;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The constants of a class file, each as its bytes, which begin with its tag. */
final class ConstantPool {
    static final int TEXT = 1, INTEGER = 3, FLOAT = 4, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10,
                     NAME_AND_TYPE = 12, HANDLE = 15, DYNAMIC = 17, CALL_SITE = 18;
    private static final int[] SIZES = {
        0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final List<byte[]> entries = new ArrayList<>();
    private final String[] texts;

    ConstantPool(ByteBuffer in) {
        texts = new String[in.getChar()];
        entries.add(new byte[0]);
        while (entries.size() < texts.length) {
            int tag = in.get(in.position());
            int size = tag == TEXT ? 2 + in.getChar(in.position() + 1) : SIZES[tag];
            entries.add(Bytes.take(in, 1 + size));
            if (tag == LONG || tag == DOUBLE) {
                entries.add(new byte[0]);
            }
        }
    }

    void write(Bytes out) {
        out.u2(entries.size());
        entries.forEach(out::all);
    }

    int tag(int index) {
        return entries.get(index)[0];
    }

    /** The number of two bytes at that place in an entry. */
    int field(int index, int offset) {
        return ByteBuffer.wrap(entries.get(index)).getChar(offset);
    }

    String text(int index) {
        if (texts[index] == null) {
            byte[] entry = entries.get(index);
            try {
                texts[index] = DataInputStream.readUTF(
                    new DataInputStream(new ByteArrayInputStream(entry, 1, entry.length)));
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
        return texts[index];
    }

    /** What an entry means, whatever the numbers of the others. It leaves bootstrap methods out. */
    String describe(int index) {
        byte[] entry = entries.get(index);
        int tag = entry[0];
        if (tag == TEXT) {
            return text(index);
        }
        if (tag <= DOUBLE) {
            return Arrays.toString(entry);
        }
        if (tag == HANDLE) {
            return entry[1] + "&" + describe(field(index, 2));
        }
        String first = tag == DYNAMIC || tag == CALL_SITE ? "" : describe(field(index, 1));
        return tag + " " + first + (entry.length > 3 ? " " + describe(field(index, 3)) : "");
    }

    private int add(Bytes entry) {
        entries.add(entry.toArray());
        return entries.size() - 1;
    }

    private int addAscii(String text) {
        Bytes entry = new Bytes().u1(TEXT).u2(text.length());
        text.chars().forEach(entry::u1);
        return add(entry);
    }

    int addInteger(int value) {
        return add(new Bytes().u1(INTEGER).u4(value));
    }

    int addMethod(String owner, String name, String descriptor) {
        int type = add(new Bytes().u1(CLASS).u2(addAscii(owner)));
        int member = add(new Bytes().u1(NAME_AND_TYPE).u2(addAscii(name)).u2(addAscii(descriptor)));
        return add(new Bytes().u1(METHOD).u2(type).u2(member));
    }
}
