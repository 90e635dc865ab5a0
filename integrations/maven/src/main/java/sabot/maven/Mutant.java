package sabot.maven;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** A mutant with its verdict, as in the manifest. Of several edits, it shows the first. */
public final class Mutant {
    public final String id;
    public final String file;
    public final int line;
    public final String operator;
    public final String original;
    public final String replacement;
    public final String status;
    public final List<String> killedBy = new ArrayList<>();

    Mutant(JsonObject json) {
        JsonObject edit = json.getAsJsonArray("edits").get(0).getAsJsonObject();
        id = json.get("id").getAsString();
        file = json.get("file").getAsString();
        line = json.get("line").getAsInt();
        operator = json.get("operator").getAsString();
        original = edit.get("original").getAsString();
        replacement = edit.get("replacement").getAsString();
        status = json.get("status").getAsString();
        json.getAsJsonArray("killed_by").forEach(test -> killedBy.add(test.getAsString()));
    }
}
