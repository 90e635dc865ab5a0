package sabot.compile;

import java.util.List;

/** Its offsets are in chars. */
final class Edit {
    final Source source;
    final int start;
    final int end;
    final String text;

    Edit(Source source, int start, int end, String text) {
        this.source = source;
        this.start = start;
        this.end = end;
        this.text = text;
    }

    /** A part of `original` with the edits, which lie in it and are in order. */
    static String apply(String original, int start, int end, List<Edit> edits) {
        StringBuilder out = new StringBuilder();
        int copied = start;
        for (Edit edit : edits) {
            out.append(original, copied, edit.start).append(edit.text);
            copied = edit.end;
        }
        return out.append(original, copied, end).toString();
    }
}
