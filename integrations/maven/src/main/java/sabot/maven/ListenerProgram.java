package sabot.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.LinkedHashSet;
import java.util.Set;

/** The program that sabot starts for one listener: it turns events into calls. */
public final class ListenerProgram {
    private final Listener listener;
    private final Set<String> files = new LinkedHashSet<>();

    private ListenerProgram(Listener listener) {
        this.listener = listener;
    }

    public static void main(String[] arguments) throws Exception {
        System.setOut(new PrintStream(System.out, true, UTF_8));
        ListenerProgram program = new ListenerProgram(
            Class.forName(arguments[0]).asSubclass(Listener.class).getConstructor().newInstance());
        BufferedReader events = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = events.readLine()) != null;) {
            program.tell(JsonParser.parseString(line).getAsJsonObject());
        }
    }

    private void tell(JsonObject event) throws Exception {
        String kind = event.get("event").getAsString();
        if (kind.equals("start")) {
            listener.beforeRun();
        } else if (kind.equals("verdict")) {
            tellVerdict(new Mutant(event.getAsJsonObject("mutant")));
        } else if (kind.equals("end")) {
            tellEnd(event.get("summary"));
        }
    }

    private void tellVerdict(Mutant mutant) throws Exception {
        if (files.add(mutant.file)) {
            listener.beforeFile(mutant.file);
        }
        listener.afterMutant(mutant);
    }

    private void tellEnd(JsonElement summary) throws Exception {
        for (String file : files) {
            listener.afterFile(file);
        }
        JsonElement score = summary.isJsonNull() ? summary : summary.getAsJsonObject().get("score");
        listener.afterRun(score.isJsonNull() ? null : score.getAsDouble());
    }
}
