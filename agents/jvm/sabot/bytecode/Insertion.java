package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.function.Function;

/** Puts calls before some instructions, and moves along all that points into the code. */
final class Insertion {
    private static final int OBJECT = 7, UNINITIALIZED = 8;
    private static final int SAME_WITH_ITEM = 64, FAR_WITH_ITEM = 247, FAR = 251, FULL = 255;

    private final Code code;
    /** By old offset: that of what is put before the instruction, and that of itself. */
    private final int[] before;
    private final int[] itself;

    private Insertion(Code code) {
        this.code = code;
        before = new int[code.bytes.limit() + 1];
        itself = new int[before.length];
    }

    /**
     * Returns the new attribute. What `callsBefore` gives may use one slot of the stack, and has a
     * multiple of four bytes, so that switches keep their padding.
     */
    static byte[] apply(Code code, Function<Instruction, byte[]> callsBefore) {
        Insertion insertion = new Insertion(code);
        byte[] body = insertion.writeBody(callsBefore);
        Bytes out = new Bytes().u2(code.maxStack + 1).u2(code.maxLocals);
        out.u2(0).u2(body.length).all(body).u2(code.handlers.size());
        for (int[] handler : code.handlers) {
            int[] moved = insertion.before;
            out.u2(moved[handler[0]]).u2(moved[handler[1]]).u2(moved[handler[2]]).u2(handler[3]);
        }
        code.attributes.rewrite(insertion::moveAttribute);
        code.attributes.write(out);
        return out.toArray();
    }

    private byte[] writeBody(Function<Instruction, byte[]> callsBefore) {
        Bytes out = new Bytes();
        int added = 0;
        for (Instruction each : code.instructions) {
            byte[] calls = callsBefore.apply(each);
            before[each.offset] = each.offset + added;
            itself[each.offset] = each.offset + (added += calls.length);
            out.all(calls).part(code.bytes.array(), each.offset, each.offset + each.length);
        }
        before[code.bytes.limit()] = code.bytes.limit() + added;
        ByteBuffer body = ByteBuffer.wrap(out.toArray());
        code.instructions.forEach(each -> moveJumps(each, body));
        return body.array();
    }

    private void moveJumps(Instruction each, ByteBuffer body) {
        for (int jump : each.jumps) {
            int distance = before[each.target(code.bytes, jump)] - itself[each.offset];
            int at = jump - each.offset + itself[each.offset];
            if (each.jumpsFar) {
                body.putInt(at, distance);
            } else if (distance == (short) distance) {
                body.putShort(at, (short) distance);
            } else {
                throw new Bytes.TooLarge();
            }
        }
    }

    private byte[] moveAttribute(String name, ByteBuffer table) {
        switch (name) {
        case "StackMapTable":
            return moveFrames(table);
        case "LineNumberTable":
            for (int at = 2; at < table.limit(); at += 4) {
                table.putChar(at, (char) before[table.getChar(at)]);
            }
            return table.array();
        case "LocalVariableTable":
        case "LocalVariableTypeTable":
            for (int at = 2; at < table.limit(); at += 10) {
                int start = table.getChar(at);
                int end = start + table.getChar(at + 2);
                table.putChar(at, (char) before[start]);
                table.putChar(at + 2, (char) (before[end] - before[start]));
            }
            return table.array();
        default:
            return null;
        }
    }

    private byte[] moveFrames(ByteBuffer in) {
        int count = in.getChar();
        Bytes out = new Bytes().u2(count);
        for (int old = -1, last = -1; count > 0; count--) {
            int kind = in.get() & 0xff;
            old += 1 + (kind < FAR_WITH_ITEM ? kind % SAME_WITH_ITEM : in.getChar());
            kind = kind < SAME_WITH_ITEM ? FAR : Math.max(kind, FAR_WITH_ITEM);
            out.u1(kind).u2(before[old] - last - 1);
            last = before[old];
            for (int list = 0; kind == FULL && list < 2; list++) {
                int length = in.getChar();
                moveTypes(in, out.u2(length), length);
            }
            moveTypes(in, out, kind == FAR_WITH_ITEM ? 1 : kind == FULL ? 0 : kind - FAR);
        }
        return out.toArray();
    }

    private void moveTypes(ByteBuffer in, Bytes out, int count) {
        for (; count > 0; count--) {
            int tag = in.get();
            out.u1(tag);
            if (tag >= OBJECT) {
                out.u2(tag == UNINITIALIZED ? itself[in.getChar()] : in.getChar());
            }
        }
    }
}
