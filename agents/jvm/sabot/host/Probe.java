package sabot.host;

import java.util.function.Consumer;

/** What instrumented classes call. */
public final class Probe {
    private static final StackWalker CALLERS =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private static boolean[] marks = {};
    private static Work work = new Work();
    private static long budget = Long.MAX_VALUE;
    private static long left = budget;
    static volatile boolean isSpent;
    static volatile Consumer<Class<?>> onInitialized;

    private Probe() {}

    public static void hit(int site) {
        if (!marks[site]) {
            mark(site);
        }
    }

    private static synchronized void mark(int site) {
        marks[site] = true;
        work.sites.add(site);
    }

    public static void step() {
        if (--left < 0) {
            isSpent = true;
            throw new Error("sabot has ended an endless loop");
        }
    }

    public static void initialized() {
        onInitialized.accept(CALLERS.getCallerClass());
    }

    public static synchronized void binds(int port) {
        work.shares |= port > 0;
    }

    public static synchronized void spawns(int unused) {
        work.spawns = true;
    }

    static void makeRoom(int siteCount) {
        marks = new boolean[siteCount];
    }

    /** Returns the work since the last call, and allows that many steps until the next. */
    static synchronized Work lap(long steps) {
        Work done = work;
        work = new Work();
        done.sites.forEach(site -> marks[site] = false);
        done.steps = budget - left;
        left = budget = isSpent ? 0 : steps;
        return done;
    }
}
