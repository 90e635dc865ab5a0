package sabot.maven;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;

/** The user's rules and listeners: in the plugin's dependencies, or compiled in the module. */
final class OwnClasses {
    private final List<File> classPath = new ArrayList<>();

    OwnClasses(PluginDescriptor plugin, MavenProject project) {
        plugin.getArtifacts().forEach(artifact -> classPath.add(artifact.getFile()));
        classPath.add(new File(project.getBuild().getTestOutputDirectory()));
        classPath.add(new File(project.getBuild().getOutputDirectory()));
    }

    /** sabot would only warn of a program that fails, and a typing error should stop the build. */
    Class<?> load(String name, Class<?> kind) throws MojoExecutionException {
        try (URLClassLoader loader = new URLClassLoader(urls(), kind.getClassLoader())) {
            Class<?> found = loader.loadClass(name).asSubclass(kind);
            found.getConstructor();
            return found;
        } catch (ClassNotFoundException e) {
            throw new MojoExecutionException("there is no class " + name
                + ". Add its jar to the plugin's dependencies, or run test-compile first");
        } catch (ClassCastException | NoSuchMethodException | LinkageError | IOException e) {
            throw new MojoExecutionException(name + " must implement " + kind.getName()
                    + ", and have a public constructor without parameters",
                e);
        }
    }

    String command(Class<?> program, Class<?> own) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String path = classPath.stream().map(File::getPath).collect(joining(File.pathSeparator));
        return Quoting.command(List.of(java, "-cp", path, program.getName(), own.getName()));
    }

    private URL[] urls() throws IOException {
        URL[] urls = new URL[classPath.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = classPath.get(i).toURI().toURL();
        }
        return urls;
    }
}
