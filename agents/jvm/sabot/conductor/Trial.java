package sabot.conductor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sabot.Json;
import sabot.compile.Mutant;
import sabot.host.Order;
import sabot.host.Report;
import sabot.host.Work;

/** One `run` of the engine's, across the modules. */
final class Trial {
    static final Map<String, Object> LOST = Map.of("event", "result", "result", "lost");

    private final Conductor conductor;
    private final Json request;
    /** Null in a control or a survey. */
    private final Mutant mutant;
    private final List<String> keys;
    private final Map<String, Object> result = Json.object("event", "result", "result", "passed");
    private final List<String> failures = new ArrayList<>();
    private final Plan learned = new Plan();
    private Long state = 0L;
    private double seconds;

    Trial(Conductor conductor, Json request, Mutant mutant) {
        this.conductor = conductor;
        this.request = request;
        this.mutant = mutant;
        keys = request.get("tests").exists()
            ? request.get("tests").list(each -> conductor.plan.keys.get(each.index()))
            : null;
    }

    private static ArrayList<String> testsOf(Stage stage, List<String> keys) {
        String prefix = Plan.keyOf(stage, "");
        return keys.stream()
            .filter(key -> key.startsWith(prefix))
            .map(key -> key.substring(prefix.length()))
            .collect(Collectors.toCollection(ArrayList::new));
    }

    private Order orderFor(Stage stage) {
        Order order = new Order();
        order.tests = keys == null ? null : testsOf(stage, keys);
        order.without.addAll(testsOf(stage, request.get("left_out").texts()));
        order.isSurvey = request.get("survey").flag();
        order.isReversed = request.get("reversed").flag();
        order.movesLines = order.isSurvey && conductor.areSourcesEdited();
        order.goesOn = order.isSurvey || request.get("go_on").flag();
        order.wantsState = request.get("state").flag();
        if (mutant != null) {
            order.classes.putAll(mutant.classes);
            conductor.plan.setBudgets(stage, order, request.get("budget"));
        }
        return order;
    }

    private Report carryOut(Stage stage, Order order)
        throws IOException, InterruptedException, Stage.Killed {
        Report report = stage.carryOut(
            order, pid -> conductor.send(Json.object("event", "started", "pid", pid)));
        seconds += report.seconds;
        return report;
    }

    /** Child processes see only what is on disk. The engine puts the build's classes back. */
    private Map<Path, byte[]> writeClasses(Map<Path, byte[]> classes) throws IOException {
        Map<Path, byte[]> before = new HashMap<>();
        for (Map.Entry<Path, byte[]> each : classes.entrySet()) {
            if (Files.exists(each.getKey())) {
                before.put(each.getKey(), Files.readAllBytes(each.getKey()));
            }
            Files.write(each.getKey(), each.getValue());
        }
        return before;
    }

    private Report carryOutWithMutant(Stage stage, Order order)
        throws IOException, InterruptedException, Stage.Killed {
        Map<Path, byte[]> files = new HashMap<>();
        if (spawns(stage)) {
            mutant.classes.forEach((name, bytes)
                                       -> files.put(Path.of(mutant.folders.get(name),
                                                        name.replace('.', '/') + ".class"),
                                           bytes));
        }
        Map<Path, byte[]> before = writeClasses(files);
        Report report = carryOut(stage, order);
        writeClasses(before);
        return report;
    }

    private boolean spawns(Stage stage) {
        List<String> spawners = conductor.plan.spawners;
        return mutant != null
            && testsOf(stage, spawners)
                   .stream()
                   .anyMatch(test -> keys == null || keys.contains(Plan.keyOf(stage, test)));
    }

    /** In the survey, other tests may have initialised classes for it. */
    private boolean needsMoreSteps(Stage stage, String test)
        throws IOException, InterruptedException, Stage.Killed {
        Order alone = new Order();
        alone.tests = new ArrayList<>(List.of(test));
        String key = Plan.keyOf(stage, test);
        return conductor.plan.measured.add(key)
            && conductor.plan.allowFor(key, carryOut(stage, alone).steps);
    }

    /**
     * The JDK keeps state that new classes do not renew. So a failure in a used host counts only if
     * the test then passes there without the mutant; otherwise a new host decides.
     */
    private Report decide(Stage stage, Order order)
        throws IOException, InterruptedException, Stage.Killed {
        boolean wasUsed = stage.isUsed();
        Report report = carryOutWithMutant(stage, order);
        if ("steps".equals(report.reason) && report.culprit != null
            && needsMoreSteps(stage, report.culprit)) {
            return decide(stage, orderFor(stage));
        }
        if (!wasUsed || !report.result.equals("failed")) {
            return report;
        }
        Order control = new Order();
        control.tests =
            report.culprit == null ? order.tests : new ArrayList<>(List.of(report.culprit));
        control.without.addAll(order.without);
        if (mutant != null && stage.isUsed() && carryOut(stage, control).hasPassed()) {
            return report;
        }
        stage.stop();
        return carryOutWithMutant(stage, order);
    }

    private void record(String key, Work work) {
        if (work.spawns) {
            work.sites.add(Conductor.SPAWNING_SITE);
            learned.spawners.add(key);
        }
        conductor.send(
            Json.object("event", "record", "key", key, "name", work.name, "failed", work.failed,
                "sites", work.sites, "steps", work.steps, "seconds", Math.max(work.seconds, 1e-6),
                "shares", work.shares, "spawns", work.spawns, "tidy", !work.leavesState));
        conductor.receive();
    }

    private void survey(Stage stage, Report report) {
        if (report.tests != null) {
            if (report.hasLoadedSource) {
                report.outside.sites.add(Conductor.LOADING_SITE);
            }
            // What starts a process for all tests counts for each of them.
            report.tests.values().forEach(work -> work.spawns |= report.outside.spawns);
            report.outside.spawns = false;
            record
            (null, report.outside);
            report.tests.forEach((test, work) -> record(Plan.keyOf(stage, test), work));
            learned.pristine.put(stage.name, report.pristine == null ? Map.of() : report.pristine);
        }
    }

    private void take(Stage stage, Report report) {
        System.err.print(report.log);
        report.failures.forEach(test -> failures.add(Plan.keyOf(stage, test)));
        state = state == null || report.state == null ? null : (Long) (state + report.state);
        if (hasPassed() || report.result.equals("cut") || "crash".equals(report.reason)) {
            result.putAll(Json.object("result", report.result, "reason", report.reason, "name",
                report.culpritName, "key",
                report.culprit == null ? null : Plan.keyOf(stage, report.culprit)));
        }
    }

    private boolean hasPassed() {
        return result.get("result").equals("passed");
    }

    /** Returns the message of its result. */
    Map<String, Object> run() throws IOException, InterruptedException, Stage.Killed {
        List<Stage> stages = new ArrayList<>(conductor.stages);
        if (request.get("reversed").flag()) {
            Collections.reverse(stages);
        }
        for (Stage stage : stages) {
            Order order = orderFor(stage);
            boolean isNeeded = keys == null
                ? mutant == null || mutant.isSeenBy(stage.sources) || spawns(stage)
                : !order.tests.isEmpty();
            if (!isNeeded || !(hasPassed() || order.goesOn)) {
                continue;
            }
            if (spawns(stage) && mutant.isSeenBy(stage.packed)) {
                return LOST;
            }
            if (order.isSurvey) {
                stage.stop();
            }
            conductor.makeRoomFor(stage);
            Report report = decide(stage, order);
            survey(stage, report);
            take(stage, report);
        }
        result.putAll(
            Json.object("testing", seconds, "state", request.get("state").flag() ? state : null,
                "failures", request.get("go_on").flag() ? failures : null, "preload",
                request.get("survey").flag() ? learned.describe() : null));
        return result;
    }
}
