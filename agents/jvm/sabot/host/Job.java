package sabot.host;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One order, while a framework carries it out. */
public final class Job {
    /** What serves several tests: the set-up of a class, say. */
    private static final class Scope {
        final Work work = new Work();
        final Set<Work> tests = new LinkedHashSet<>();
    }

    private static final long LEAST_LOOKING_TIME = 500_000_000;

    private static volatile Job current;

    public final Order order;
    final Report report = new Report();
    private final Set<String> chosen;
    private final Set<String> unheard;
    private final LinkedHashMap<String, Work> tests = new LinkedHashMap<>();
    private final Work outside = new Work();
    private final Deque<Scope> scopes = new ArrayDeque<>();
    private final Map<String, Integer> leftByClass = new HashMap<>();
    private final long widestBudget;
    private final long start = System.nanoTime();
    private long since = start;
    private String running;
    private TrialLoader loader;
    private Long state;
    private Long lastSeen = 0L;
    private long lookingTime;

    Job(Order order) {
        this.order = order;
        chosen = order.tests == null ? null : new HashSet<>(order.tests);
        unheard = new HashSet<>(chosen == null ? Set.of() : chosen);
        unheard.forEach(test -> leftByClass.merge(Order.classOf(test), 1, Integer::sum));
        widestBudget = order.budgets.values().stream().reduce(order.budget, Math::max);
        state = order.wantsState ? (Long) 0L : null;
        Probe.isSpent = false;
        Probe.lap(widestBudget);
        current = this;
    }

    public static Job current() {
        return current;
    }

    void use(TrialLoader next) {
        loader = next;
        Thread.currentThread().setContextClassLoader(next);
    }

    public TrialLoader loader() {
        return loader;
    }

    public boolean wants(String test) {
        return chosen == null ? !order.without.contains(test) : chosen.contains(test);
    }

    /** The ids of the chosen tests of these classes; null if the order is for all tests. */
    public List<String> chosenIds(List<String> classes) {
        return chosen == null ? null
                              : order.tests.stream()
                                    .filter(test -> classes.contains(Order.classOf(test)))
                                    .map(Order::idOf)
                                    .collect(Collectors.toList());
    }

    /** The verdict is known, and the remaining tests need not run. */
    public boolean isDecided() {
        return Probe.isSpent || (!order.goesOn && !report.hasPassed());
    }

    private void turnTo(String test) {
        if (Probe.isSpent && !report.result.equals("cut")) {
            report.result = "cut";
            report.reason = "steps";
            report.culprit = running == null ? report.culprit : running;
        }
        Work done = Probe.lap(Long.MAX_VALUE);
        done.seconds = (System.nanoTime() - since) / 1e9;
        done.leavesState = order.isSurvey && hasStateChanged(done);
        report.steps += done.steps;
        Work around = scopes.isEmpty() ? outside : scopes.peek().work;
        (running == null ? around : tests.get(running)).add(done, 1);
        Probe.lap(test == null ? widestBudget : order.budgets.getOrDefault(test, order.budget));
        since = System.nanoTime();
        running = test;
    }

    /** Since the last call. True where looking would slow the survey down. */
    private boolean hasStateChanged(Work done) {
        long begun = System.nanoTime();
        if (running == null && done.steps == 0) {
            return false;
        }
        boolean hasTime = lookingTime < LEAST_LOOKING_TIME + (begun - start) / 5;
        Long before = lastSeen;
        lastSeen = hasTime ? loader.statics.digest() : null;
        lookingTime += System.nanoTime() - begun;
        return lastSeen == null || !lastSeen.equals(before);
    }

    public synchronized void enter() {
        turnTo(null);
        scopes.push(new Scope());
    }

    public synchronized void leave() {
        turnTo(null);
        Scope scope = scopes.pop();
        scope.tests.forEach(test -> test.add(scope.work, 1.0 / scope.tests.size()));
        if (scope.tests.isEmpty()) {
            (scopes.isEmpty() ? outside : scopes.peek().work).add(scope.work, 1);
        }
    }

    public synchronized void list(String test, String name) {
        Work work = tests.computeIfAbsent(test, unused -> new Work());
        work.name = name;
        scopes.forEach(scope -> scope.tests.add(work));
        unheard.remove(test);
    }

    /** A mutant in what has decided that may let it run. Otherwise it is no test to speak of. */
    public synchronized void skip(String test, String name) {
        turnTo(null);
        unheard.remove(test);
        if (!scopes.isEmpty() && !scopes.peek().work.sites.isEmpty()) {
            list(test, name);
        }
    }

    public synchronized void begin(String test, String name) {
        list(test, name);
        turnTo(test);
    }

    public synchronized void end() {
        String test = running;
        turnTo(null);
        // The clean-up of its class may hide what the other tests of that class would have found.
        if (test != null && leftByClass.merge(Order.classOf(test), -1, Integer::sum) == 0) {
            noteState();
        }
    }

    void noteState() {
        Long now = state == null || isDecided() ? null : loader.statics.digest();
        state = now == null ? null : (Long) (state + now);
    }

    /** `test` has been listed, or is null. `name` is that of the part of it that has failed. */
    public synchronized void fail(String test, String name, Throwable cause) {
        if (test != null && !wants(test)) {
            return;
        }
        if (order.classes.isEmpty()) {
            StringWriter trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            report.log += name + ": " + trace;
        }
        (test == null ? outside : tests.get(test)).failed = true;
        if (test != null) {
            report.failures.add(test);
        }
        if (report.hasPassed()) {
            report.result = "failed";
            report.reason = test == null ? "load" : null;
            report.culprit = test;
            report.culpritName = name;
        }
    }

    /** Build tools take the end of the tests' JVM for a failure, whatever its status. */
    synchronized Report finishByExit() {
        if (report.hasPassed()) {
            fail(running, null, new Error("the JVM was told to exit"));
            report.reason = "crash";
        }
        report.isSpent = true;
        return finish();
    }

    synchronized Report finishByDeadlock() {
        if (report.hasPassed()) {
            report.result = "cut";
            report.reason = "deadlock";
            report.culprit = running;
        }
        report.isSpent = true;
        return finish();
    }

    synchronized Report finish() {
        while (!scopes.isEmpty()) {
            leave();
        }
        turnTo(null);
        if (report.hasPassed() && !unheard.isEmpty()) {
            report.result = "lost";
        }
        report.state = state;
        report.seconds = (System.nanoTime() - start) / 1e9;
        if (order.isSurvey) {
            report.tests = tests;
            report.outside = outside;
        }
        return report;
    }
}
