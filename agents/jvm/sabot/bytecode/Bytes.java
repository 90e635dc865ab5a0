package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A part of a class file that is being written. */
final class Bytes {
    /** Something has outgrown its field in the format. */
    static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private byte[] data = new byte[32];
    private int length;

    static byte[] take(ByteBuffer in, int count) {
        byte[] taken = new byte[count];
        in.get(taken);
        return taken;
    }

    private void reserve(int count) {
        if (length + count > data.length) {
            data = Arrays.copyOf(data, 2 * (length + count));
        }
    }

    Bytes u1(int value) {
        reserve(1);
        data[length++] = (byte) value;
        return this;
    }

    Bytes u2(int value) {
        if (value != (char) value) {
            throw new TooLarge();
        }
        return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
        return u2(value >>> 16).u2((char) value);
    }

    Bytes part(byte[] bytes, int start, int end) {
        reserve(end - start);
        System.arraycopy(bytes, start, data, length, end - start);
        length += end - start;
        return this;
    }

    Bytes all(byte[] bytes) {
        return part(bytes, 0, bytes.length);
    }

    byte[] toArray() {
        return Arrays.copyOf(data, length);
    }
}
