package sabot.conductor;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import sabot.Json;
import sabot.build.Module;
import sabot.compile.Mutant;
import sabot.compile.Workshop;

/** Speaks with the engine, on the socket that is its standard input. See docs/agents.md. */
public final class Conductor {
    /** Tests that start a process run it, since they may run anything there. */
    static final int SPAWNING_SITE = 0;
    /** Loading runs it. */
    static final int LOADING_SITE = 1;
    private static final int FIRST_SITE_OF_CODE = 2;
    private static final int MOST_HOSTS = 6;

    final List<Stage> stages = new ArrayList<>();
    Plan plan = new Plan();
    private final List<Stage> latest = new ArrayList<>();
    private final BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    private final OutputStream out = new FileOutputStream(FileDescriptor.in);
    private final Json setup = receive();
    private final Workshop workshop = new Workshop(setup, FIRST_SITE_OF_CODE);

    void send(Map<String, Object> message) {
        try {
            out.write((Json.print(message) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    Json receive() {
        try {
            String line = in.readLine();
            if (line == null) {
                System.exit(0);
            }
            return Json.parse(line);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** By the engine's harmless edit. To read them would count as a test's doing. */
    boolean areSourcesEdited() {
        return setup.get("files").texts().stream().anyMatch(file
            -> new File(setup.get("root").text(), file).length()
                != new File(setup.get("originals").text(), file).length());
    }

    /** Ends the host that has been idle longest, if there are too many. */
    void makeRoomFor(Stage stage) throws InterruptedException {
        latest.remove(stage);
        latest.add(stage);
        if (latest.size() > MOST_HOSTS) {
            latest.remove(0).stop();
        }
    }

    /** Returns an obstacle, or null. */
    private String setStages() throws IOException {
        Adapters adapters = new Adapters(setup);
        Map<String, Integer> namesakes = new HashMap<>();
        for (Json facts : setup.get("build").get("modules").list(each -> each)) {
            Path adapter = adapters.folderFor(new Module(facts));
            if (adapter == null) {
                return "uses a version of JUnit or TestNG that sabot does not know";
            }
            String name = facts.get("name")
                              .text()
                              .replace(setup.get("root").text() + "/", "")
                              .replaceFirst("/?target/test-classes$", "");
            stages.add(new Stage(name + "#" + namesakes.merge(name, 1, Integer::sum), facts, setup,
                workshop, adapter));
        }
        return null;
    }

    private static Map<String, Object> place(Mutant mutant) {
        if (mutant.state != Mutant.State.COMPILED) {
            return Json.object("event", "placed", "invalid", mutant.state == Mutant.State.INVALID,
                "absent", mutant.state == Mutant.State.NOT_COMPILED_IN, "declined",
                mutant.state == Mutant.State.NEEDS_BUILD);
        }
        boolean showsOutside = mutant.difference.showsOutside;
        Set<Integer> sites = new TreeSet<>(mutant.difference.sites);
        Set<Integer> own = sites.isEmpty() ? mutant.sitesOfLines() : new TreeSet<>(sites);
        Set<Integer> near =
            showsOutside && sites.isEmpty() ? mutant.sitesOfFiles() : new TreeSet<>(sites);
        if (!mutant.difference.isNone()) {
            sites.add(showsOutside ? LOADING_SITE : SPAWNING_SITE);
        }
        own.add(showsOutside ? LOADING_SITE : SPAWNING_SITE);
        return Json.object("event", "placed", "sites", sites, "own_sites", own, "near_sites", near,
            "needs_load", true);
    }

    private void run(Json request) throws IOException, InterruptedException {
        Mutant mutant =
            request.get("mutant").exists() ? workshop.compile(request.get("mutant")) : null;
        try {
            boolean isReady = mutant == null || mutant.state == Mutant.State.COMPILED;
            send(isReady ? new Trial(this, request, mutant).run() : Trial.LOST);
            send(Json.object("event", "ended", "status", 0));
        } catch (Stage.Killed killed) {
            send(Json.object("event", "ended", "status", -9));
        }
    }

    private void answer(Json request) throws IOException, InterruptedException {
        switch (request.get("op").text()) {
        case "plan":
            plan = new Plan(request);
            stages.forEach(stage
                -> stage.pristine =
                       new HashMap<>(plan.pristine.getOrDefault(stage.name, Map.of())));
            send(Map.of("event", "planned"));
            break;
        case "source":
            workshop.sources.get(request.get("file").index()).setText(request.get("text").text());
            break;
        case "foresee":
            workshop.foresee(request.get("mutants"));
            break;
        case "place":
            send(place(workshop.compile(request.get("mutant"))));
            break;
        default:
            run(request);
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Conductor conductor = new Conductor();
        conductor.send(Json.object("event", "ready", "pid", ProcessHandle.current().pid(),
            "obstacle", conductor.setStages()));
        while (true) {
            conductor.answer(conductor.receive());
        }
    }
}
