package sabot.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A method's instructions as texts that are equal wherever they do the same, but for jumps. */
final class Listing {
    final Code code;
    final List<String> texts = new ArrayList<>();
    /** By instruction: the methods that hold the bodies of the lambdas that it makes. */
    final List<List<ClassFile.Member>> lambdas = new ArrayList<>();
    private final ClassFile file;
    private final int[] indexes;

    Listing(ClassFile file, Code code) {
        this.file = file;
        this.code = code;
        indexes = new int[code.bytes.limit() + 1];
        for (Instruction each : code.instructions) {
            indexes[each.offset] = texts.size();
            lambdas.add(new ArrayList<>());
            texts.add(describe(each));
        }
        indexes[code.bytes.limit()] = texts.size();
    }

    int size() {
        return texts.size();
    }

    int indexAt(int offset) {
        return indexes[offset];
    }

    int[] targetsOf(int index) {
        Instruction each = code.instructions.get(index);
        return Arrays.stream(each.jumps)
            .map(jump -> indexes[each.target(code.bytes, jump)])
            .toArray();
    }

    String caughtBy(int[] handler) {
        return handler[3] == 0 ? "" : file.pool.describe(handler[3]);
    }

    private String describe(Instruction each) {
        int constant = each.constant(code.bytes);
        int end = each.offset + each.length;
        if (constant != 0) {
            int opcode = each.opcode == Instruction.LDC ? Instruction.LDC_W : each.opcode;
            // The last byte of `multianewarray` counts its dimensions.
            return opcode + describeConstant(constant)
                + (each.length == 4 ? code.bytes.get(end - 1) : "");
        }
        byte[] own = Arrays.copyOfRange(code.bytes.array(), each.offset, end);
        for (int jump : each.jumps) {
            Arrays.fill(
                own, jump - each.offset, jump - each.offset + (each.jumpsFar ? 4 : 2), (byte) 0);
        }
        int operands = each.isSwitch() ? each.jumps[0] - each.offset : 1;
        return each.opcode + Arrays.toString(Arrays.copyOfRange(own, operands, own.length));
    }

    private String describeConstant(int index) {
        int tag = file.pool.tag(index);
        String text = file.pool.describe(index);
        if (tag == ConstantPool.HANDLE) {
            int member = file.pool.field(file.pool.field(index, 2), 3);
            String descriptor = file.pool.text(file.pool.field(member, 3));
            String name = file.pool.text(file.pool.field(member, 1));
            Map<String, ClassFile.Member> own =
                name.contains("lambda$") ? file.methodsByKey() : Map.of();
            // Its name has a number, which the other lambdas of the class decide.
            if (own.containsKey(name + descriptor)) {
                lambdas.get(texts.size()).add(own.get(name + descriptor));
                return descriptor;
            }
        }
        boolean isDynamic = tag == ConstantPool.DYNAMIC || tag == ConstantPool.CALL_SITE;
        return isDynamic ? text + describeBootstrap(file.pool.field(index, 1)) : text;
    }

    private String describeBootstrap(int number) {
        ByteBuffer table = file.attributes.get("BootstrapMethods").position(2);
        for (; number > 0; number--) {
            table.position(table.position() + 4 + 2 * table.getChar(table.position() + 2));
        }
        StringBuilder text = new StringBuilder(describeConstant(table.getChar()));
        for (int left = table.getChar(); left > 0; left--) {
            text.append('\0').append(describeConstant(table.getChar()));
        }
        return text.toString();
    }
}
