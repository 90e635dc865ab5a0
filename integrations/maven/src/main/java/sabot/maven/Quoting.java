package sabot.maven;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Keeps text as text in the three syntaxes that sabot reads. */
final class Quoting {
    private Quoting() {}

    /** Plain words stay bare, so that sabot can still recognize the command. */
    static String command(List<String> words) {
        return words.stream().map(Quoting::shellWord).collect(joining(" "));
    }

    static String glob(String path) {
        return path.replaceAll("[*?\\[{},]", "[$0]");
    }

    static String tomlList(List<String> items) {
        return items.stream().map(Quoting::tomlString).collect(joining(",", "[", "]"));
    }

    private static String shellWord(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    // Only ASCII is sure to come through a command line in any locale.
    private static String tomlString(String text) {
        return text.codePoints()
            .mapToObj(c
                -> c >= ' ' && c <= '~' && c != '"' && c != '\\' ? Character.toString(c)
                                                                 : String.format("\\U%08x", c))
            .collect(joining("", "\"", "\""));
    }
}
