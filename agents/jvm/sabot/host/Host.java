package sabot.host;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import sabot.Json;
import sabot.build.Module;
import sabot.bytecode.Probes;

/** A JVM like the one in which the build runs one module's tests. It stays for many trials. */
public final class Host {
    /** Old classes are not all given back. */
    private static final int MOST_CLASSES = 100_000;
    private static final int STUCK_LOOKS = 10;
    private static final int LOOK_MILLISECONDS = 100;
    private static final long GROWTH_BYTES = 300 << 20;
    /** By class: its method that a survey watches, and the probe for it. */
    private static final Map<String, List<String>> WATCHED =
        Map.of("java.lang.ProcessImpl", List.of("start", "spawns"), "sun.nio.ch.Net",
            List.of("bind", "binds"), "java.net.AbstractPlainSocketImpl", List.of("bind", "binds"));

    private static Instrumentation instrumentation;

    private final Module module;
    private final SystemLoader system = (SystemLoader) ClassLoader.getSystemClassLoader();
    private final Catalog catalog;
    private final Framework framework;
    private final Realm realm;
    private final Map<String, Long> pristine = new ConcurrentHashMap<>();
    private boolean watchesJdk;
    private int classCount;
    private long largestHeap;

    private Host(Launch launch) throws IOException, ReflectiveOperationException {
        module = new Module(Json.parse(launch.module));
        for (String entry : module.classPath) {
            system.appendToClassPathForInstrumentation(entry);
        }
        system.appendToClassPathForInstrumentation(launch.adapter);
        System.setProperty("java.class.path", String.join(File.pathSeparator, module.classPath));
        module.properties.forEach(System::setProperty);
        catalog = new Catalog(system, Path.of(launch.root), launch.firstSites);
        system.isProjects = name -> catalog.find(name) != null && catalog.find(name).isProjects;
        Probe.makeRoom(launch.siteCount);
        framework = (Framework) system.loadClass("sabot.frameworks." + module.framework)
                        .getConstructor()
                        .newInstance();
        realm = new Realm(launch.folder);
    }

    public static void adopt(Instrumentation given) {
        instrumentation = given;
    }

    /** To the agent alone: tests have the access that they would have without it. */
    static void open(Class<?> type) {
        if (!type.getModule().isOpen(type.getPackageName(), Host.class.getModule())) {
            instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(),
                Map.of(type.getPackageName(), Set.of(Host.class.getModule())), Set.of(), Map.of());
        }
    }

    private void watchJdk() throws UnmodifiableClassException {
        watchesJdk = true;
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old,
                ProtectionDomain domain, byte[] bytes) {
                // A loader of the tests' own reads the class from disk, as a child process would.
                if (!(loader instanceof TrialLoader) && name != null && loader != null
                    && catalog.firstSites.containsKey(name.replace('/', '.'))) {
                    Probe.spawns(0);
                }
                List<String> watched =
                    loader == null && name != null ? WATCHED.get(name.replace('/', '.')) : null;
                return watched == null ? null : Probes.inJdk(bytes, watched.get(0), watched.get(1));
            }
        }, true);
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (WATCHED.containsKey(type.getName())) {
                instrumentation.retransformClasses(type);
            }
        }
    }

    private List<String> classesOf(Order order) {
        List<String> classes = order.tests == null
            ? new ArrayList<>(module.testClasses)
            : order.tests.stream().map(Order::classOf).distinct().collect(Collectors.toList());
        if (order.isReversed) {
            Collections.reverse(classes);
        }
        return classes;
    }

    private TrialLoader newLoader(Order order) {
        TrialLoader loader =
            new TrialLoader(system, catalog, order, new Statics(order, pristine, realm));
        Probe.onInitialized = loader.statics::onInitialized;
        return system.trial = loader;
    }

    private void runWith(TrialLoader loader, Job job, List<String> classes) throws Exception {
        job.use(loader);
        // DriverManager looks for these only once in the life of a JVM.
        if (loader.getResources("META-INF/services/java.sql.Driver").hasMoreElements()) {
            ServiceLoader.load(loader.loadClass("java.sql.Driver"))
                .stream()
                .forEach(ServiceLoader.Provider::get);
        }
        framework.run(job, module, classes);
    }

    private void runTests(Job job) {
        List<String> all = classesOf(job.order);
        int together = module.isolatesClasses ? 1 : all.size();
        for (int first = 0; first < all.size() && !job.isDecided(); first += together) {
            TrialLoader loader = newLoader(job.order);
            try {
                runWith(loader, job, all.subList(first, first + together));
            } catch (Throwable error) {
                job.fail(null, null, error);
            }
            job.noteState();
            classCount += loader.classCount;
            job.report.hasLoadedSource |= loader.hasLoadedSource;
        }
    }

    /** What passes when the build tries it again is no failure, and the engine is left to look. */
    private Report runWithRetries(Order order) {
        Job job = new Job(order);
        runTests(job);
        Report report = job.finish();
        boolean mayRetry =
            report.result.equals("failed") && report.culprit != null && !order.goesOn;
        for (int left = mayRetry ? module.retries : 0; left > 0; left--) {
            order.tests = new ArrayList<>(List.of(report.culprit));
            Job again = new Job(order);
            try {
                runWith(system.trial, again, classesOf(order));
            } catch (Throwable error) {
                again.fail(null, null, error);
            }
            if (again.finish().hasPassed()) {
                report.result = "lost";
            }
        }
        return report;
    }

    /** Waits for that or for the thread's end. A thread that has been woken may not show it yet. */
    private boolean isDeadlocked(Thread thread) throws InterruptedException {
        long work = 0;
        for (int looks = 0; looks < STUCK_LOOKS;) {
            thread.join(LOOK_MILLISECONDS);
            if (!thread.isAlive()) {
                return false;
            }
            long before = work;
            work = realm.isStuck() ? realm.cpuTime() : 0;
            looks = work > 0 && work == before ? looks + 1 : 0;
        }
        return true;
    }

    private Report carryOut(Order order) throws InterruptedException, UnmodifiableClassException {
        if (order.isSurvey && !watchesJdk) {
            watchJdk();
        }
        if (order.pristine != null) {
            pristine.clear();
            pristine.putAll(order.pristine);
        }
        Report[] done = {null};
        // A new thread has nothing in its thread-local variables.
        Thread thread = new Thread(() -> done[0] = runWithRetries(order), "main");
        thread.start();
        if (!order.classes.isEmpty() && isDeadlocked(thread)) {
            return Job.current().finishByDeadlock();
        }
        thread.join();
        Report report = done[0];
        report.pristine = order.isSurvey ? new HashMap<>(pristine) : null;
        long heap = Runtime.getRuntime().totalMemory();
        largestHeap = largestHeap == 0 || order.isSurvey ? heap + GROWTH_BYTES : largestHeap;
        report.isSpent = !realm.restore() || system.hasLentClass || classCount > MOST_CLASSES
            || heap > largestHeap;
        return report;
    }

    public static void main(String[] arguments) throws Exception {
        Line line = new Line(new FileInputStream("/dev/fd/3"), new FileOutputStream("/dev/fd/4"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                line.send(Job.current().finishByExit());
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }));
        PrintStream log = System.err;
        try {
            Host host = new Host(line.receive(Launch.class));
            while (true) {
                line.send(host.carryOut(line.receive(Order.class)));
            }
        } catch (Throwable error) {
            error.printStackTrace(log);
            Runtime.getRuntime().halt(1);
        }
    }
}
