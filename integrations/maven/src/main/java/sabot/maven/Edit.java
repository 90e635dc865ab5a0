package sabot.maven;

/** Replaces {@code text.substring(start, end)}. */
public final class Edit {
    final int start;
    final int end;
    final String replacement;

    public Edit(int start, int end, String replacement) {
        this.start = start;
        this.end = end;
        this.replacement = replacement;
    }
}
