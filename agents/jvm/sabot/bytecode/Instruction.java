package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** One instruction in a method's code. */
final class Instruction {
    static final int LDC = 18, LDC_W = 19, LDC2_W = 20, ILOAD = 21, ALOAD = 25, TABLE_SWITCH = 170,
                     LOOKUP_SWITCH = 171, RETURN = 177, INVOKE_STATIC = 184;
    private static final int INCREMENT = 132, WIDE = 196, GOTO_W = 200;
    private static final int[] NONE = {};
    /** By opcode; 0 where it varies. */
    private static final String LENGTHS =
        "1111111111111111232332222211111111111111111111111111112222211111"
        + "1111111111111111111111111111111111111111111111111111111111111111"
        + "1111311111111111111111111333333333333333320011111133333335532311"
        + "3311043355";

    final int offset;
    final int opcode;
    final int length;
    /** Where in the code the distances of its jumps lie. */
    final int[] jumps;
    /** Those take four bytes, and not two. */
    final boolean jumpsFar;

    Instruction(ByteBuffer code, int offset) {
        this.offset = offset;
        opcode = code.get(offset) & 0xff;
        int table = (offset + 4) & ~3;
        jumpsFar = isSwitch() || opcode >= GOTO_W;
        if (isSwitch()) {
            boolean isDense = opcode == TABLE_SWITCH;
            int count = isDense ? code.getInt(table + 8) - code.getInt(table + 4) + 1
                                : code.getInt(table + 4);
            int stride = isDense ? 4 : 8;
            jumps = IntStream.rangeClosed(0, count)
                        .map(nth -> nth == 0 ? table : table + 12 + (nth - 1) * stride)
                        .toArray();
            length = table + (isDense ? 12 : 8) + count * stride - offset;
        } else {
            boolean isBranch = (opcode >= 153 && opcode <= 168) || opcode >= 198;
            jumps = isBranch ? new int[] {offset + 1} : NONE;
            length = opcode != WIDE                          ? LENGTHS.charAt(opcode) - '0'
                : (code.get(offset + 1) & 0xff) == INCREMENT ? 6
                                                             : 4;
        }
    }

    boolean isSwitch() {
        return opcode == TABLE_SWITCH || opcode == LOOKUP_SWITCH;
    }

    /** The offset to which one of its `jumps` leads. */
    int target(ByteBuffer code, int jump) {
        return offset + (jumpsFar ? code.getInt(jump) : code.getShort(jump));
    }

    /** The index of the constant that it uses, or 0. */
    int constant(ByteBuffer code) {
        if (opcode == LDC) {
            return code.get(offset + 1) & 0xff;
        }
        boolean hasOne = opcode == LDC_W || opcode == LDC2_W || (opcode >= 178 && opcode <= 187)
            || opcode == 189 || opcode == 192 || opcode == 193 || opcode == 197;
        return hasOne ? code.getChar(offset + 1) : 0;
    }
}
