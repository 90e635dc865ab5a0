package sabot.intellij.panel;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** One call of sabot. Its listener is called on the thread of {@link #run}. */
final class Client {
    interface Listener {
        void said(String line);

        void planned(int total);

        /** By one, or back by one where a verdict is taken back. */
        void advanced(int steps);

        void found(Finding finding);
    }

    private final Request request;
    private final Listener listener;
    private Process process;
    private boolean isStopped;

    Client(Request request, Listener listener) {
        this.request = request;
        this.listener = listener;
    }

    /** Returns the exit status. */
    int run(Path folder, Map<String, String> environment)
        throws IOException, InterruptedException, ExecutionException {
        // Java would look for the program on the IDE's own PATH.
        List<String> words = new ArrayList<>(List.of("/usr/bin/env", "sabot"));
        words.addAll(request.arguments());
        ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
        builder.environment().putAll(environment);
        Process own = start(builder);
        FutureTask<byte[]> results = new FutureTask<>(own.getInputStream()::readAllBytes);
        Thread.startVirtualThread(results);
        try (BufferedReader events = own.errorReader(StandardCharsets.UTF_8)) {
            events.lines().forEach(this::heed);
        }
        conclude(new String(results.get(), StandardCharsets.UTF_8));
        return own.waitFor();
    }

    /** sabot then ends its tests, and prints what it has. */
    synchronized void stop() {
        isStopped = true;
        if (process != null)
            process.toHandle().destroy();
    }

    private synchronized Process start(ProcessBuilder builder) throws IOException {
        process = builder.start();
        if (isStopped)
            stop();
        return process;
    }

    private void heed(String line) {
        if (!line.startsWith("{\"event\":")) {
            listener.said(line);
            return;
        }
        JsonObject event = JsonParser.parseString(line).getAsJsonObject();
        switch (event.get("event").getAsString()) {
        case "note", "warning" -> listener.said(event.get("text").getAsString());
        case "plan" -> listener.planned(event.get("total").getAsInt());
        case "revoked" -> listener.advanced(-1);
        case "verdict" -> {
            listener.advanced(1);
            if (!request.isMorph())
                listener.found(Finding.ofVerdict(event));
        }
        default -> {
        }
        }
    }

    private void conclude(String results) {
        if (!request.isMorph() || results.isBlank()) {
            results.lines().forEach(listener::said);
            return;
        }
        for (var variant :
            JsonParser.parseString(results).getAsJsonObject().getAsJsonArray("variants"))
            listener.found(Finding.ofVariant(variant.getAsJsonObject()));
    }
}
