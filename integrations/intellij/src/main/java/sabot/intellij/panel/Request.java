package sabot.intellij.panel;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the user has chosen. A count of 0 stands for all. */
record Request(String action, Path module, int count, boolean runsTests, String tool) {
    static final String MUTATION_TEST = "mutation test";
    static final String ALL_OPERATIONS = "all morph operations";
    static final List<String> ACTIONS = List.of(MUTATION_TEST, ALL_OPERATIONS, "rename-local",
        "rename-param", "flip-if", "double-negate-if", "insert-comment");

    boolean isMorph() {
        return !action.equals(MUTATION_TEST);
    }

    List<String> arguments() {
        List<String> words = new ArrayList<>(List.of(isMorph() ? "morph" : "run", "--events"));
        if (isMorph()) {
            words.addAll(List.of("--format=json", count > 0 ? "--sample=" + count : "--all"));
            if (!action.equals(ALL_OPERATIONS))
                words.add("--operation=" + action);
            if (runsTests)
                words.add("--test");
            if (!tool.isBlank())
                words.add("--compare=" + tool);
        } else if (count > 0) {
            words.add("--max-mutants=" + count);
        }
        // The whole project is named by no path, so that its own `include` holds.
        if (!module.toString().isEmpty())
            words.addAll(List.of("--", module.toString()));
        return words;
    }
}
