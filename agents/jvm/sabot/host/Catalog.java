package sabot.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import sabot.bytecode.Probes;

/** The classes that each trial gets anew, read once: all but those of the test frameworks. */
final class Catalog {
    /** These keep nothing that a test leaves, and are slow to load. */
    private static final Pattern KEPT = Pattern.compile(
        "(junit|opentest4j|apiguardian|testng|jcommander|hamcrest|assertj-core|mockito|byte-buddy|"
        + "objenesis|surefire|kotlin-stdlib|kotlin-reflect|kotlin-test).*\\.jar");

    static final class Entry {
        CodeSource origin;
        Manifest manifest;
        boolean isProjects;
        URL url;
        /** Both are null until they are needed: a mutant's class may be on disk. */
        private byte[] bytes;
        byte[] probed;

        byte[] bytes() {
            if (bytes == null) {
                try (InputStream in = url.openStream()) {
                    bytes = in.readAllBytes();
                } catch (IOException error) {
                    throw new UncheckedIOException(error);
                }
            }
            return bytes;
        }
    }

    private final SystemLoader system;
    private final Path root;
    final Map<String, Integer> firstSites;
    private final Map<String, Optional<Entry>> entries = new ConcurrentHashMap<>();

    Catalog(SystemLoader system, Path root, Map<String, Integer> firstSites) {
        this.system = system;
        this.root = root;
        this.firstSites = firstSites;
    }

    /** Null for a class that is kept, or that is nowhere. */
    Entry find(String name) {
        if (!entries.containsKey(name)) {
            try {
                entries.put(name, Optional.ofNullable(read(name)));
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
        return entries.get(name).orElse(null);
    }

    private Entry read(String name) throws IOException {
        String file = name.replace('.', '/') + ".class";
        URL url =
            name.startsWith("java.") || name.startsWith("sabot.") ? null : system.getResource(file);
        if (url == null || url.getProtocol().equals("jrt")) {
            return null;
        }
        URLConnection connection = url.openConnection();
        JarURLConnection jar =
            connection instanceof JarURLConnection ? (JarURLConnection) connection : null;
        Path place = Path.of(URI.create((jar == null ? url : jar.getJarFileURL()).toString()));
        for (int depth = jar == null ? Path.of(file).getNameCount() : 0; depth > 0; depth--) {
            place = place.getParent();
        }
        Entry entry = new Entry();
        entry.isProjects = place.startsWith(root) && (jar == null || firstSites.containsKey(name));
        if (!entry.isProjects && KEPT.matcher(place.getFileName().toString()).matches()) {
            return null;
        }
        entry.origin = new CodeSource(place.toUri().toURL(), (CodeSigner[]) null);
        entry.manifest = jar == null ? null : jar.getManifest();
        entry.url = url;
        return entry;
    }

    /** One of the project's classes, as this order needs it. Null if it has no room for probes. */
    byte[] probed(String name, Entry entry, Order order) {
        if (order.classes.containsKey(name)) {
            return Probes.inProject(order.classes.get(name), Probes.NO_SITES);
        }
        if (order.isSurvey && firstSites.containsKey(name)) {
            byte[] bytes = order.movesLines ? Probes.withLines(entry.bytes(), line -> line + 1)
                                            : entry.bytes();
            return Probes.inProject(bytes, firstSites.get(name));
        }
        if (entry.probed == null) {
            entry.probed = Probes.inProject(entry.bytes(), Probes.NO_SITES);
        }
        return entry.probed;
    }
}
