package sabot.intellij.panel;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.stream.Stream;

/** A mutant or a variant, with its diff and whatever was printed about it. */
record Finding(String id, String file, int line, int column, String kind, String result,
    boolean needsAttention, String diff, String output) {
    static Finding ofVerdict(JsonObject event) {
        JsonObject mutant = event.getAsJsonObject("mutant");
        String status = text(mutant, "status");
        return of(mutant, text(mutant, "operator"), status,
            status.equals("survived") || status.equals("uncovered"), text(event, "diff"),
            lines(tests(mutant, "killed_by"), text(mutant, "reason")));
    }

    static Finding ofVariant(JsonObject variant) {
        String effect = text(variant, "effect");
        JsonObject build = variant.get("build") instanceof JsonObject own ? own : new JsonObject();
        return of(variant, text(variant, "operation"), effect.replace('_', ' '),
            !effect.equals("ok") && !effect.equals("pending"), text(variant, "diff"),
            lines(text(build, "stdout_head"), text(build, "stderr_head"),
                tests(variant, "failed_tests"), text(variant, "difference")));
    }

    private static Finding of(JsonObject place, String kind, String result, boolean needsAttention,
        String diff, String output) {
        return new Finding(text(place, "id"), text(place, "file"), place.get("line").getAsInt(),
            place.get("column").getAsInt(), kind, result, needsAttention, diff, output);
    }

    private static String text(JsonObject object, String key) {
        JsonElement value = object.get(key);
        return value == null || value.isJsonNull() ? "" : value.getAsString();
    }

    private static String tests(JsonObject object, String key) {
        return lines(object.getAsJsonArray(key)
                .asList()
                .stream()
                .map(name -> "Failed: " + name.getAsString())
                .toArray(String[] ::new));
    }

    private static String lines(String... texts) {
        return String.join("\n", Stream.of(texts).filter(text -> !text.isEmpty()).toList());
    }
}
