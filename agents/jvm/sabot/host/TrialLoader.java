package sabot.host;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives one trial new classes, and with them new static state. */
public final class TrialLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private static final Map<String, List<URL>> SERVICES = new ConcurrentHashMap<>();

    final Statics statics;
    private final SystemLoader system;
    private final Catalog catalog;
    private final Order order;
    private final Map<String, List<URL>> narrowed = new ConcurrentHashMap<>();
    volatile int classCount;
    volatile boolean hasLoadedSource;

    TrialLoader(SystemLoader system, Catalog catalog, Order order, Statics statics) {
        super(new URL[0], system);
        this.system = system;
        this.catalog = catalog;
        this.order = order;
        this.statics = statics;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            Catalog.Entry entry = known == null ? catalog.find(name) : null;
            if (entry != null && (entry.isProjects || system.findLoaded(name) == null)) {
                return define(name, entry);
            }
            if (known == null && entry == null && order.classes.containsKey(name)) {
                byte[] bytes = order.classes.get(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
            return known == null ? system.loadClass(name) : known;
        }
    }

    private Class<?> define(String name, Catalog.Entry entry) {
        String home = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
        synchronized (this) {
            if (entry.manifest != null && getDefinedPackage(home) == null) {
                definePackage(home, entry.manifest, entry.origin.getLocation());
            }
            classCount++;
        }
        byte[] probed = entry.isProjects ? catalog.probed(name, entry, order) : null;
        byte[] plain = entry.isProjects && order.classes.containsKey(name) ? order.classes.get(name)
                                                                           : entry.bytes();
        byte[] bytes = probed == null ? plain : probed;
        Class<?> defined = defineClass(name, bytes, 0, bytes.length, entry.origin);
        if (entry.isProjects) {
            hasLoadedSource |= catalog.firstSites.containsKey(name);
            statics.watch(defined, plain, probed != null);
        }
        return defined;
    }

    /** From now on, the only provider of that service is sabot's own. */
    public void hideProvidersOf(String service) throws IOException {
        String name = "META-INF/services/" + service;
        List<URL> all = Collections.list(getResources(name));
        all.removeIf(url -> !url.getPath().contains("/sabot-frameworks/"));
        narrowed.put(name, all);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (!name.startsWith("META-INF/services/")) {
            return system.getResources(name);
        }
        if (!SERVICES.containsKey(name)) {
            SERVICES.put(name, Collections.list(system.getResources(name)));
        }
        return Collections.enumeration(narrowed.getOrDefault(name, SERVICES.get(name)));
    }

    @Override
    public URL[] getURLs() {
        return system.getURLs();
    }
}
