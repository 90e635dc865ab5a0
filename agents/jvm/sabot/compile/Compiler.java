package sabot.compile;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compiles some files of a compilation again, against the classes that the build has made. */
interface Compiler {
    final class Product {
        /** By name. */
        final Map<String, byte[]> classes = new TreeMap<>();
        /** For each error its offset in the text, or -1. */
        final List<Long> errors = new ArrayList<>();
        /** The compiler itself has failed, which says nothing of the code. */
        boolean hasCrashed;
    }

    /** It is the slower of the two ways for its language, which serves more files. */
    boolean isThorough();

    /** `changed` has classes that take the place of the build's. */
    Product compile(Map<Path, String> texts, Map<String, byte[]> changed);
}
