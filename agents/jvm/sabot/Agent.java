package sabot;

import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import sabot.build.Spy;
import sabot.host.Host;

/** Where a JVM meets the jar: a host, or any JVM of a build. */
public final class Agent {
    private Agent() {}

    /** `notes` is the folder for what a build does, or null in a host. */
    public static List<String> options(String jar, Path notes) {
        return List.of(
            "-Xbootclasspath/a:" + jar, "-javaagent:" + jar + (notes == null ? "" : "=" + notes));
    }

    /** The reference gives a dash. */
    public static void premain(String notes, Instrumentation instrumentation) {
        if (notes == null) {
            Host.adopt(instrumentation);
        } else {
            Spy.start(notes.equals("-") ? null : Path.of(notes), instrumentation);
        }
    }
}
