package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** What a method does. */
final class Code {
    final int maxStack;
    final int maxLocals;
    final ByteBuffer bytes;
    final List<Instruction> instructions = new ArrayList<>();
    /** Each has the offsets of its start, its end and its handler, then the type that it takes. */
    final List<int[]> handlers = new ArrayList<>();
    final Attributes attributes;

    private Code(ByteBuffer in, ConstantPool pool) {
        maxStack = in.getChar();
        maxLocals = in.getChar();
        bytes = ByteBuffer.wrap(Bytes.take(in, in.getInt()));
        for (int offset = 0; offset < bytes.limit();) {
            Instruction each = new Instruction(bytes, offset);
            instructions.add(each);
            offset += each.length;
        }
        for (int left = in.getChar(); left > 0; left--) {
            handlers.add(new int[] {in.getChar(), in.getChar(), in.getChar(), in.getChar()});
        }
        attributes = new Attributes(in, pool);
    }

    /** Null for an abstract or a native method. */
    static Code of(ClassFile owner, ClassFile.Member method) {
        ByteBuffer attribute = method.attributes.get("Code");
        return attribute == null ? null : new Code(attribute, owner.pool);
    }

    /**
     * The offsets at which a block begins: a run of instructions with no jump into or out of it.
     */
    BitSet blocks() {
        BitSet starts = new BitSet();
        starts.set(0);
        for (Instruction each : instructions) {
            for (int jump : each.jumps) {
                starts.set(each.target(bytes, jump));
                starts.set(each.offset + each.length);
            }
        }
        handlers.forEach(handler -> starts.set(handler[2]));
        starts.clear(bytes.limit());
        return starts;
    }

    /** The offsets of which a program that does not end passes one again and again. */
    BitSet roundabouts() {
        BitSet starts = new BitSet();
        starts.set(0);
        for (Instruction each : instructions) {
            for (int jump : each.jumps) {
                if (each.target(bytes, jump) <= each.offset) {
                    starts.set(each.target(bytes, jump));
                }
            }
        }
        return starts;
    }

    /** The offset of the code of the last line up to `line`, or -1 if the method lies elsewhere. */
    int offsetOfLine(int line) {
        ByteBuffer table = attributes.get("LineNumberTable");
        int best = 0;
        int offset = -1;
        boolean goesThatFar = false;
        for (int left = table == null ? 0 : table.getChar(); left > 0; left--) {
            int start = table.getChar();
            int own = table.getChar();
            goesThatFar |= own >= line;
            if (own <= line && own > best) {
                best = own;
                offset = start;
            }
        }
        return goesThatFar ? offset : -1;
    }

    /** Changes the numbers of a method's lines, in the bytes that its class has. */
    static void renumberLines(ClassFile owner, ClassFile.Member method, IntUnaryOperator lineOf) {
        ByteBuffer code = method.attributes.get("Code");
        if (code == null) {
            return;
        }
        int handlers = 8 + code.getInt(4);
        code.position(handlers + 2 + 8 * code.getChar(handlers));
        for (int left = code.getChar(); left > 0; left--) {
            boolean isLines = owner.pool.text(code.getChar()).equals("LineNumberTable");
            int end = code.getInt() + code.position();
            for (int at = code.position() + 4; isLines && at < end; at += 4) {
                code.putChar(at, (char) lineOf.applyAsInt(code.getChar(at)));
            }
            code.position(end);
        }
    }
}
