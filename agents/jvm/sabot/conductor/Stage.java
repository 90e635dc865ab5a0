package sabot.conductor;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import sabot.Agent;
import sabot.Json;
import sabot.build.Module;
import sabot.bytecode.Built;
import sabot.compile.Source;
import sabot.compile.Workshop;
import sabot.host.Launch;
import sabot.host.Line;
import sabot.host.Order;
import sabot.host.Report;

/** A module, and the host in which its tests run. */
final class Stage {
    /** Each trial has new classes, which the JVM's slower compiler would never get to finish. */
    private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1",
        "-XX:ReservedCodeCacheSize=200m", "-XX:-UsePerfData", "-XX:+UnlockDiagnosticVMOptions",
        "-XX:-BytecodeVerificationRemote", "-Xms128m", "-Djdk.attach.allowAttachSelf=true");
    private static final int KILLED = 128 + 9;

    /** The host has been ended from outside, as the engine does at a limit. */
    static final class Killed extends Exception {
        private static final long serialVersionUID = 1;
    }

    final String name;
    final Module module;
    /** Those whose classes its tests load; and of those, the ones that it has in a jar. */
    final Set<Source> sources = new HashSet<>();
    final Set<Source> packed = new HashSet<>();
    HashMap<String, Long> pristine = new HashMap<>();
    private final Json setup;
    private final Launch launch = new Launch();
    private Process host;
    private Line line;
    private List<Long> jarTimes;
    private boolean hasPristine;

    Stage(String name, Json facts, Json setup, Workshop workshop, Path adapter) throws IOException {
        this.name = name;
        this.setup = setup;
        module = new Module(facts);
        launch.module = Json.print(facts);
        launch.folder = setup.get("folder").text();
        launch.root = setup.get("root").text();
        launch.adapter = adapter.toString();
        launch.firstSites = new HashMap<>();
        launch.siteCount = workshop.siteCount;
        List<URL> own = new ArrayList<>();
        for (String entry : module.classPath) {
            if (Path.of(entry).startsWith(launch.folder)) {
                own.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader path = new URLClassLoader(own.toArray(new URL[0]), null)) {
            for (Source source : workshop.sources) {
                lookFor(source, path, workshop);
            }
        }
    }

    private void lookFor(Source source, URLClassLoader path, Workshop workshop) throws IOException {
        for (Built built : source.classes.values()) {
            String file = built.file.name.replace('.', '/') + ".class";
            try (InputStream in = path.getResourceAsStream(file)) {
                byte[] bytes = in == null ? null : in.readAllBytes();
                if (Arrays.equals(bytes, built.bytes)) {
                    sources.add(source);
                    launch.firstSites.put(built.file.name, built.firstSite);
                    if (path.findResource(file).getProtocol().equals("jar")) {
                        packed.add(source);
                    }
                } else if (bytes != null) {
                    // Unless another module has a class of that name, the build has changed this
                    // one.
                    source.needsBuild |=
                        workshop.sources.stream()
                            .map(other -> other.classes.get(built.file.name))
                            .noneMatch(other -> other != null && Arrays.equals(bytes, other.bytes));
                }
            }
        }
    }

    private List<String> command() {
        String jar = setup.get("jar").text();
        // The host's line must not be the tests' standard streams.
        List<String> words = new ArrayList<>(
            List.of("/bin/sh", "-c", "exec \"$@\" 3<&0 4>&1 </dev/null >&2", "sh", module.java));
        words.addAll(Agent.options(jar, null));
        words.addAll(QUICK);
        if (module.jvmArguments.stream().noneMatch(each -> each.matches("-XX:\\+Use.*GC"))) {
            words.add("-XX:+UseSerialGC");
        }
        if (module.jvmArguments.stream().anyMatch(each -> each.startsWith("-Xmx"))) {
            words.removeIf(each -> each.startsWith("-Xms"));
        }
        // Mockito would otherwise attach it to the running JVM, which is slow.
        module.classPath.stream()
            .filter(each -> each.matches(".*/byte-buddy-agent-[^/]*\\.jar"))
            .limit(1)
            .forEach(each -> words.add("-javaagent:" + each));
        words.add("-Djava.io.tmpdir=" + System.getenv("TMPDIR"));
        module.jvmArguments.stream()
            .filter(each -> !each.contains(jar) && !each.matches("-javaagent:.*(jacoco|kover).*"))
            .forEach(words::add);
        words.addAll(List.of(
            "-Djava.system.class.loader=sabot.host.SystemLoader", "-cp", jar, "sabot.host.Host"));
        return words;
    }

    /** The project's build writes them anew whenever it runs, under a host that has them open. */
    private List<Long> timesOfOwnJars() {
        List<Long> times = new ArrayList<>();
        for (String entry : module.classPath) {
            if (entry.startsWith(launch.folder) && entry.endsWith(".jar")) {
                try {
                    times.add(
                        ((FileTime) Files.getAttribute(Path.of(entry), "unix:ctime")).toMillis());
                } catch (IOException missing) {
                    times.add(0L);
                }
            }
        }
        return times;
    }

    private void start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command())
                                     .directory(new File(module.folder))
                                     .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(module.env);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "SABOT_WORKER"));
        System.getenv()
            .keySet()
            .stream()
            .filter(key -> key.matches("JAVA_TOOL_OPTIONS|SABOT_WORKER"))
            .forEach(key -> builder.environment().put(key, System.getenv(key)));
        host = builder.start();
        jarTimes = timesOfOwnJars();
        hasPristine = false;
        line = new Line(host.getInputStream(), host.getOutputStream());
        line.send(launch);
    }

    void stop() throws InterruptedException {
        if (host != null) {
            host.descendants().forEach(ProcessHandle::destroyForcibly);
            host.destroyForcibly().waitFor();
            host = null;
        }
    }

    /** Its host has run tests before. */
    boolean isUsed() throws InterruptedException {
        if (host != null && (!host.isAlive() || !jarTimes.equals(timesOfOwnJars()))) {
            stop();
        }
        return host != null;
    }

    /** `onStart` gets the id of the host's process. */
    Report carryOut(Order order, LongConsumer onStart)
        throws IOException, InterruptedException, Killed {
        if (!isUsed()) {
            start();
        }
        onStart.accept(host.pid());
        order.pristine = hasPristine || order.isSurvey ? null : pristine;
        hasPristine = !order.isSurvey && !pristine.isEmpty();
        Report report;
        try {
            line.send(order);
            report = line.receive(Report.class);
        } catch (IOException end) {
            if (host.waitFor() == KILLED) {
                stop();
                throw new Killed();
            }
            report = Report.ofCrash();
        }
        if (report.isSpent) {
            stop();
        }
        return report;
    }
}
