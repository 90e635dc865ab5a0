package sabot.build;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import sabot.Json;
import sabot.bytecode.Probes;

/**
 * Notes how a build calls its compilers and starts its tests. No build tool would tell all of that
 * if asked, since its plugins decide much of it only as they run.
 */
public final class Spy {
    private static final String KOTLIN = "org/jetbrains/kotlin/cli/common/";
    /** By class: a pattern for its methods, and by slot the method here that gets the argument. */
    private static final Map<String, Map.Entry<String, Map<Integer, String>>> WATCHED = Map.of(
        "com/sun/tools/javac/main/Arguments",
        Map.entry("init\\(Ljava/lang/String;.+\\)V", Map.of(2, "javacOptions", 4, "javacFiles")),
        KOTLIN + "CLICompiler",
        Map.entry(
            "exec(Impl)?\\(.*/Services;.*/CommonCompilerArguments;\\).*", Map.of(3, "kotlinc")),
        "org/apache/maven/surefire/booter/ForkedBooter", Map.entry("main\\(.*", Map.of(0, "fork")),
        "org/apache/maven/plugin/surefire/InPluginVMSurefireStarter",
        Map.entry("runSuitesInProcess\\(.*", Map.of(0, "noFork")),
        "org/apache/maven/plugin/DefaultBuildPluginManager",
        Map.entry("executeMojo\\(.*", Map.of(2, "mojo")));
    /** Those of Maven's plugins that may run the project's code. */
    private static final String RUNNING_GOALS = "(?i).*(test|spec)s?|exec|execute|java|run";

    private static final ThreadLocal<List<String>> JAVAC_OPTIONS = new ThreadLocal<>();
    private static Path notes;

    private Spy() {}

    /** Without a `folder`, it only keeps the compilers from taking warnings for errors. */
    public static void start(Path folder, Instrumentation instrumentation) {
        notes = folder;
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old,
                ProtectionDomain domain, byte[] bytes) {
                var watched = name == null ? null : WATCHED.get(name);
                return watched == null ? null
                                       : Probes.inTool(bytes, watched.getKey(), watched.getValue());
            }
        });
    }

    /** The names sort by time. */
    private static void note(String kind, Object facts) throws IOException {
        if (notes != null) {
            Path file = Files.createTempFile(notes, System.currentTimeMillis() + "-", ".json");
            Files.writeString(file, Json.print(Map.of(kind, facts)));
        }
    }

    private static void noteCompilation(
        String language, List<String> options, List<String> compiler) throws IOException {
        note("compilation",
            Json.object("language", language, "options", options, "compiler", compiler, "home",
                System.getProperty("java.home")));
    }

    private static List<String> textsOf(Object items) {
        List<String> texts = new ArrayList<>();
        Iterable<?> all =
            items instanceof Object[] ? Arrays.asList((Object[]) items) : (Iterable<?>) items;
        if (all != null) {
            all.forEach(item -> texts.add(item.toString()));
        }
        return texts;
    }

    /** On a command line, the files are among them. */
    public static void javacOptions(Object options) throws IOException {
        JAVAC_OPTIONS.set(textsOf(options));
        if (JAVAC_OPTIONS.get().contains("-Werror") && notes == null && options instanceof List) {
            @SuppressWarnings("unchecked")
            List<String> own = (List<String>) options;
            Collections.replaceAll(own, "-Werror", "-nowarn");
        }
        if (JAVAC_OPTIONS.get().stream().anyMatch(each -> each.endsWith(".java"))) {
            noteCompilation("java", JAVAC_OPTIONS.get(), List.of());
        }
    }

    public static void javacFiles(Object files) throws IOException, ReflectiveOperationException {
        // The boot class path, on which this lies, does not see the compiler's interfaces.
        var getName = ClassLoader.getSystemClassLoader()
                          .loadClass("javax.tools.FileObject")
                          .getMethod("getName");
        for (Object file : files == null ? List.of() : (Iterable<?>) files) {
            JAVAC_OPTIONS.get().add((String) getName.invoke(file));
        }
        noteCompilation("java", JAVAC_OPTIONS.get(), List.of());
    }

    public static void kotlinc(Object arguments) throws IOException, ReflectiveOperationException {
        arguments.getClass()
            .getMethod("setAllWarningsAsErrors", boolean.class)
            .invoke(arguments, false);
        if (notes == null) {
            return;
        }
        URLClassLoader loader = (URLClassLoader) arguments.getClass().getClassLoader();
        Class<?> base =
            loader.loadClass(KOTLIN.replace('/', '.') + "arguments.CommonToolArguments");
        Object options = loader.loadClass("org.jetbrains.kotlin.compilerRunner.ArgumentUtils")
                             .getMethod("convertArgumentsToStringList", base)
                             .invoke(null, arguments);
        noteCompilation("kotlin", textsOf(options), textsOf(loader.getURLs()));
    }

    public static void fork(Object arguments) throws IOException {
        Surefire fork = new Surefire((String[]) arguments);
        note("module", fork.describe());
        fork.dropTests();
    }

    private static String ask(Object object, String getter) throws ReflectiveOperationException {
        return String.valueOf(object.getClass().getMethod(getter).invoke(object));
    }

    public static void mojo(Object execution) throws IOException, ReflectiveOperationException {
        String plugin = ask(execution, "getArtifactId");
        if (ask(execution, "getLifecyclePhase").equals("test")
            && !plugin.equals("maven-surefire-plugin")
            && ask(execution, "getGoal").matches(RUNNING_GOALS)) {
            note("module", Map.of("name", plugin, "obstacle", "also tests with " + plugin));
        }
    }

    public static void noFork(Object unused) throws IOException {
        note("module", Map.of("obstacle", "runs tests in its own JVM (forkCount=0)"));
    }
}
