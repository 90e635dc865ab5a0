package sabot.host;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Predicate;

/**
 * The JVM's system loader. It has the tests' class path, and keeps the framework's classes from
 * trial to trial. The project's come from the trial's loader.
 */
public final class SystemLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    volatile Predicate<String> isProjects = name -> false;
    volatile TrialLoader trial;
    /** The JVM will answer with that class from now on, and not with a later trial's. */
    volatile boolean hasLentClass;

    public SystemLoader(ClassLoader parent) {
        super(new URL[0], parent);
    }

    /** The JVM calls this for each agent. */
    void appendToClassPathForInstrumentation(String path) throws MalformedURLException {
        addURL(Path.of(path).toUri().toURL());
    }

    Class<?> findLoaded(String name) {
        return findLoadedClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!isProjects.test(name)) {
            return super.findClass(name);
        }
        hasLentClass = true;
        return trial.loadClass(name);
    }
}
