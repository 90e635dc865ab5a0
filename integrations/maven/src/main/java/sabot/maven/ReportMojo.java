package sabot.maven;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.maven.doxia.sink.Sink;
import org.apache.maven.doxia.sink.SinkFactory;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.reporting.MavenMultiPageReport;
import org.apache.maven.reporting.MavenReportException;

/** Writes the last run's page as muto.html, and prints the kills of each test. */
@Mojo(name = "muto-report", defaultPhase = LifecyclePhase.SITE, threadSafe = true)
@SuppressWarnings("deprecation") // site plugins before 3.20 call only a MavenMultiPageReport
public final class ReportMojo extends SabotMojo implements MavenMultiPageReport {
    @Parameter(defaultValue = "${project.reporting.outputDirectory}", readonly = true)
    private File siteDirectory;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (!canGenerateReport()) {
            getLog().info("Skipped");
            return;
        }
        Sabot sabot = sabot();
        sabot.run(List.of("show", "tests", "--format=verbose"));
        Path rendered = Path.of(project.getBuild().getDirectory(), "sabot");
        // The gates belong to `process`.
        sabot.run(List.of(
            "report", "--report=html", "--output=" + rendered, "--fail-under=0", "--baseline="));
        Path page = getReportOutputDirectory().toPath().resolve(getOutputName() + ".html");
        try {
            Files.createDirectories(page.getParent());
            Files.copy(rendered.resolve("report.html"), page, REPLACE_EXISTING);
        } catch (IOException e) {
            throw new MojoExecutionException("cannot write " + page, e);
        }
        getLog().info("Copied to " + page);
    }

    /** A module without a run of its own is in the report of the enclosing one. */
    @Override
    public boolean canGenerateReport() {
        boolean hasRun = Files.exists(source().resolve(".sabot/runs/latest.json"));
        return !isSkipped() && (hasRun || outerModules().count() == 0);
    }

    // Unlike the other `generate`, this one has the same signature in every site plugin.
    @Override
    public void generate(Sink sink, SinkFactory pages, Locale locale) throws MavenReportException {
        generate(sink, locale);
    }

    @Override
    public void generate(Sink sink, Locale locale) throws MavenReportException {
        try {
            execute();
        } catch (MojoExecutionException | MojoFailureException e) {
            throw new MavenReportException(e.getMessage(), e);
        }
    }

    @Override
    public boolean isExternalReport() {
        return true;
    }

    @Override
    @SuppressWarnings("deprecation") // Older site plugins know no other name for it.
    public String getOutputName() {
        return "muto";
    }

    @Override
    public String getCategoryName() {
        return CATEGORY_PROJECT_REPORTS;
    }

    @Override
    public String getName(Locale locale) {
        return "Mutation testing";
    }

    @Override
    public String getDescription(Locale locale) {
        return "The faults that no test notices, and the tests that notice none.";
    }

    @Override
    public File getReportOutputDirectory() {
        return outputDirectory == null ? siteDirectory : outputDirectory;
    }

    @Override
    public void setReportOutputDirectory(File directory) {
        outputDirectory = directory;
    }
}
