package sabot.compile;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sabot.bytecode.ClassFile;

/** The build's own Kotlin compiler, kept warm in this JVM. It works only with files. */
final class Kotlinc implements Compiler {
    private static final Map<List<String>, ClassLoader> LOADERS = new HashMap<>();
    private static final String FRIENDS = "-Xfriend-paths=";

    private final Compilation compilation;
    private final boolean takesAllFiles;
    private final Path folder;

    /** Sealed classes, for one, compile only together with all that extend them. */
    Kotlinc(Compilation compilation, boolean takesAllFiles, Path scratch) {
        this.compilation = compilation;
        this.takesAllFiles = takesAllFiles;
        folder = scratch.resolve("kotlin");
    }

    @Override
    public boolean isThorough() {
        return takesAllFiles;
    }

    private ClassLoader loader() throws IOException {
        if (!LOADERS.containsKey(compilation.compiler)) {
            List<URL> jars = new ArrayList<>();
            for (String jar : compilation.compiler) {
                jars.add(URI.create(jar).toURL());
            }
            // It then keeps what it has read of jars.
            System.setProperty("kotlin.environment.keepalive", "true");
            LOADERS.put(compilation.compiler,
                new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getPlatformClassLoader()));
        }
        return LOADERS.get(compilation.compiler);
    }

    private Path write(String name, byte[] bytes) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, bytes);
    }

    private List<String> prepare(Map<Path, String> texts, Map<String, byte[]> changed)
        throws IOException {
        for (Path old : Compilation.filesIn(folder, ".*\\.(kt|class)")) {
            Files.delete(old);
        }
        for (Map.Entry<String, byte[]> each : changed.entrySet()) {
            write("changed/" + each.getKey().replace('.', '/') + ".class", each.getValue());
        }
        String own = Files.createDirectories(folder.resolve("changed")).toString();
        List<String> words = new ArrayList<>(compilation.options);
        String friends = words.stream()
                             .filter(word -> word.startsWith(FRIENDS))
                             .findAny()
                             .map(word -> word + ",")
                             .orElse(FRIENDS);
        words.removeIf(word -> word.startsWith(FRIENDS));
        words.addAll(List.of(friends + own + "," + compilation.output, "-nowarn", "-d",
            folder.resolve("out").toString(), "-classpath",
            own + File.pathSeparator + String.join(File.pathSeparator, compilation.classPath)));
        for (Path file : compilation.files) {
            if (texts.containsKey(file)) {
                words.add(write("sources/" + words.size() + "/" + file.getFileName(),
                    texts.get(file).getBytes("UTF-8"))
                        .toString());
            } else if (takesAllFiles || !compilation.compiles(file)) {
                words.add(file.toString());
            }
        }
        return words;
    }

    @Override
    public Product compile(Map<Path, String> texts, Map<String, byte[]> changed) {
        Product product = new Product();
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try {
            Class<?> type = loader().loadClass("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
            String end = type.getMethod("exec", PrintStream.class, String[].class)
                             .invoke(type.getConstructor().newInstance(), new PrintStream(log),
                                 prepare(texts, changed).toArray(new String[0]))
                             .toString();
            product.hasCrashed = !end.equals("OK") && !end.equals("COMPILATION_ERROR");
            if (!end.equals("OK")) {
                product.errors.add(-1L);
                log.writeTo(System.err);
            }
        } catch (IOException | ReflectiveOperationException error) {
            error.printStackTrace();
            product.hasCrashed = true;
        }
        for (Path path : Compilation.filesIn(folder.resolve("out"), ".*\\.class")) {
            byte[] bytes = Compilation.read(path);
            ClassFile file = new ClassFile(bytes);
            if (texts.keySet().stream().anyMatch(
                    source -> source.endsWith(String.valueOf(file.sourceFile())))) {
                product.classes.put(file.name, bytes);
            }
        }
        return product;
    }
}
