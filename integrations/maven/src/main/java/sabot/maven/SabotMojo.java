package sabot.maven;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What both goals share. */
abstract class SabotMojo extends AbstractMojo {
    /** The project to test. */
    @Parameter(property = "muto.source.directory", defaultValue = ".")
    private File sourceDirectory;

    /** Where the reports are written. */
    @Parameter(property = "muto.output.directory")
    File outputDirectory;

    /** The sabot program: a name on the PATH, or a path. */
    @Parameter(property = "sabot.executable", defaultValue = "sabot")
    private String executable;

    /** Does nothing. */
    @Parameter(property = "sabot.skip")
    private boolean skip;

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    /** The Maven that sabot starts reads the same pom, and must not start sabot again. */
    final boolean isSkipped() {
        return skip || System.getenv("SABOT_WORKER") != null;
    }

    final Sabot sabot() throws MojoExecutionException {
        if (!Files.isDirectory(source())) {
            throw new MojoExecutionException("sourceDirectory: there is no folder " + source());
        }
        String program = executable.contains("/") ? inModule(executable).toString() : executable;
        return new Sabot(program, source(), getLog());
    }

    final Path source() {
        return inModule(sourceDirectory.getPath());
    }

    final Path inModule(String path) {
        return project.getBasedir().toPath().resolve(path).normalize();
    }

    /** The modules of this build in whose folders this one lies. */
    final Stream<MavenProject> outerModules() {
        return session.getProjects().stream().filter(
            other -> other != project && inModule(".").startsWith(other.getBasedir().toPath()));
    }
}
