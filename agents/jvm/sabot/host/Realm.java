package sabot.host;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What outlives the classes of a trial: the JVM's own settings, and threads. */
final class Realm {
    /** The JDK's and the frameworks' own, which only wait for work. */
    private static final Pattern LASTING_THREADS =
        Pattern.compile("ForkJoinPool\\.commonPool-.*|ForkJoinPool-\\d+-worker-.*|Keep-Alive-Timer|"
            + "CompletableFutureDelayScheduler|Cleaner-.*|Attach Listener|weak-ref-cleaner-.*");
    private static final Pattern IDLE_IN_POOL =
        Pattern.compile("ThreadPoolExecutor\\.getTask|ForkJoinPool\\.awaitWork");
    private static final int MOST_IDLE_THREADS = 200;
    private static final int CLOSING_MILLISECONDS = 50;

    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final Locale format = Locale.getDefault(Locale.Category.FORMAT);
    private final Locale display = Locale.getDefault(Locale.Category.DISPLAY);
    private final InputStream in = System.in;
    private final Set<Thread> threads = new HashSet<>(listThreads());
    private final String folder;
    private final Pattern temporary;
    private final long cleanDigest;
    private PrintStream out;
    private PrintStream err;

    /** `folder` is the worker's. */
    Realm(String folder) {
        this.folder = folder;
        temporary = Pattern.compile(Pattern.quote(System.getProperty("java.io.tmpdir")) + "/[^/]*");
        restoreSettings();
        cleanDigest = digestSettings();
    }

    /** Each worker has its own folder, and digests are compared across workers. */
    String withoutOwnPaths(String text) {
        return text.contains(folder) ? temporary.matcher(text).replaceAll("").replace(folder, "")
                                     : text;
    }

    /** Its value for this thread, without giving it one. */
    static Object peek(ThreadLocal<?> local) throws ReflectiveOperationException {
        Method isPresent = ThreadLocal.class.getDeclaredMethod("isPresent");
        isPresent.setAccessible(true);
        return (Boolean) isPresent.invoke(local) ? local.get() : null;
    }

    /** 0 while all is as it was. */
    long digest() {
        return digestSettings() - cleanDigest;
    }

    private long digestSettings() {
        TreeMap<String, Object> changed = new TreeMap<>();
        System.getProperties().forEach((key, value) -> changed.put(key.toString(), value));
        properties.forEach((key, value) -> {
            if (!changed.remove(key.toString(), value)) {
                changed.putIfAbsent(key.toString(), "");
            }
        });
        List<Object> settings = List.of(changed, Locale.getDefault(),
            Locale.getDefault(Locale.Category.FORMAT), TimeZone.getDefault().getID(),
            System.in == in, System.out == out, System.err == err);
        return Digest.ofText(withoutOwnPaths(settings.toString()));
    }

    private static List<Thread> listThreads() {
        Thread[] all = new Thread[Thread.activeCount() + MOST_IDLE_THREADS];
        return Arrays.asList(all).subList(0, Thread.enumerate(all));
    }

    private void restoreSettings() {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.FORMAT, format);
        Locale.setDefault(Locale.Category.DISPLAY, display);
        TimeZone.setDefault(zone);
        Thread.setDefaultUncaughtExceptionHandler(null);
        System.setIn(in);
        // Nobody reads what tests print, and they may close these.
        System.setOut(out = new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(err = new PrintStream(OutputStream.nullOutputStream()));
    }

    /** One that waits without a limit has nobody left to wake it. */
    private boolean isBusy(Thread thread) {
        if (thread.getName().startsWith("process reaper")) {
            return thread.getState() == Thread.State.RUNNABLE;
        }
        return thread.isAlive() && thread.getState() != Thread.State.WAITING
            && !threads.contains(thread) && !LASTING_THREADS.matcher(thread.getName()).matches();
    }

    /** A worker of a pool that waits for a task, and will end if none comes. */
    private static boolean isOutOfWork(Thread thread) {
        String stack = Arrays.toString(thread.getStackTrace());
        return thread.getState() == Thread.State.TIMED_WAITING
            && !stack.contains("DelayedWorkQueue") && IDLE_IN_POOL.matcher(stack).find();
    }

    /** Each thread of the tests waits for another, without a time limit. */
    boolean isStuck() {
        return listThreads().stream().allMatch(thread
            -> threads.contains(thread) || thread.getState() == Thread.State.WAITING
                || thread.getState() == Thread.State.BLOCKED || isOutOfWork(thread));
    }

    /** Of the tests' threads. */
    @SuppressWarnings("deprecation") // What replaces getId() has come with Java 19.
    long cpuTime() {
        return listThreads()
            .stream()
            .filter(thread -> !threads.contains(thread))
            .mapToLong(
                thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
            .sum();
    }

    /** False if something is left that only the end of the JVM would stop. */
    boolean restore() throws InterruptedException {
        for (int waited = 0; listThreads().stream().anyMatch(this::isBusy); waited++) {
            if (waited == CLOSING_MILLISECONDS) {
                return false;
            }
            Thread.sleep(1);
        }
        restoreSettings();
        return Thread.activeCount() < MOST_IDLE_THREADS;
    }
}
