package sabot.compile;

import com.sun.source.util.JavacTask;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The JDK's compiler, in this JVM and in memory. */
final class Javac implements Compiler {
    private static final JavaCompiler TOOL = ToolProvider.getSystemJavaCompiler();

    private final StandardJavaFileManager disk =
        TOOL.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    private final List<String> options;
    /** By place and package. */
    private final Map<List<Object>, Iterable<JavaFileObject>> listings = new HashMap<>();

    Javac(Compilation compilation, boolean runsProcessors) {
        options = new ArrayList<>(compilation.options);
        options.addAll(List.of("-classpath", String.join(File.pathSeparator, compilation.classPath),
            "-implicit:none", "-Xlint:none", "-Xmaxerrs", "100000"));
        if (!runsProcessors) {
            options.removeIf(option -> option.startsWith("-proc:") || option.startsWith("-A"));
            options.add("-proc:none");
        }
    }

    private static final class Buffer extends SimpleJavaFileObject {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final String text;

        Buffer(URI uri, Kind kind, String text) {
            super(uri, kind);
            this.text = text;
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) {
            return text == null ? bytes.toString(StandardCharsets.UTF_8) : text;
        }
    }

    private static final class Replaced extends ForwardingJavaFileObject<JavaFileObject> {
        private final String name;
        private final byte[] bytes;

        Replaced(JavaFileObject original, String name, byte[] bytes) {
            super(original);
            this.name = name;
            this.bytes = bytes;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(bytes);
        }
    }

    private final class Memory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> changed;
        private final Map<String, Buffer> classes = new HashMap<>();

        Memory(Map<String, byte[]> changed) {
            super(disk);
            this.changed = changed;
        }

        @Override
        public Iterable<JavaFileObject> list(Location place, String home,
            Set<JavaFileObject.Kind> kinds, boolean goesDeep) throws IOException {
            List<Object> key = List.of(place.getName(), home, goesDeep);
            if (!listings.containsKey(key)) {
                listings.put(
                    key, super.list(place, home, Set.of(JavaFileObject.Kind.CLASS), goesDeep));
            }
            if (changed.isEmpty() || place != StandardLocation.CLASS_PATH) {
                return listings.get(key);
            }
            List<JavaFileObject> files = new ArrayList<>();
            for (JavaFileObject file : listings.get(key)) {
                String name = inferBinaryName(place, file);
                files.add(
                    changed.containsKey(name) ? new Replaced(file, name, changed.get(name)) : file);
            }
            return files;
        }

        @Override
        public String inferBinaryName(Location place, JavaFileObject file) {
            return file instanceof Replaced ? ((Replaced) file).name
                                            : super.inferBinaryName(place, file);
        }

        @Override
        public boolean isSameFile(FileObject one, FileObject other) {
            return one.toUri().equals(other.toUri());
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
            Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
            Buffer file = new Buffer(
                Path.of("/" + name.replace('.', '/') + kind.extension).toUri(), kind, null);
            if (kind == JavaFileObject.Kind.CLASS) {
                classes.put(name, file);
            }
            return file;
        }

        @Override
        public FileObject getFileForOutput(
            Location place, String home, String name, FileObject sibling) {
            return new Buffer(Path.of("/", home, name).toUri(), JavaFileObject.Kind.OTHER, null);
        }
    }

    private JavacTask newTask(
        Map<Path, String> texts, Memory files, DiagnosticListener<JavaFileObject> listener) {
        List<JavaFileObject> sources = new ArrayList<>();
        texts.forEach(
            (path,
                text) -> sources.add(new Buffer(path.toUri(), JavaFileObject.Kind.SOURCE, text)));
        return (JavacTask) TOOL.getTask(
            Writer.nullWriter(), files, listener, options, null, sources);
    }

    @Override
    public boolean isThorough() {
        return !options.contains("-proc:none");
    }

    List<Method> methodsOf(Path path, String text) throws IOException {
        return Method.findAll(
            newTask(Map.of(path, text), new Memory(Map.of()), problem -> {}), text);
    }

    @Override
    public Product compile(Map<Path, String> texts, Map<String, byte[]> changed) {
        Product product = new Product();
        Memory files = new Memory(changed);
        try {
            JavacTask task = newTask(texts, files, problem -> {
                if (problem.getKind() == Diagnostic.Kind.ERROR) {
                    product.errors.add(problem.getPosition());
                }
            });
            task.parse();
            if (product.errors.isEmpty()) {
                task.generate();
            } else {
                // After the first, the parser is guessing.
                product.errors.subList(1, product.errors.size()).clear();
            }
        } catch (IOException | RuntimeException | LinkageError | StackOverflowError
            | AssertionError error) {
            error.printStackTrace();
            product.hasCrashed = true;
        }
        files.classes.forEach((name, file) -> product.classes.put(name, file.bytes.toByteArray()));
        return product;
    }
}
