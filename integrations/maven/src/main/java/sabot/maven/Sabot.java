package sabot.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;

/** The sabot program, in one folder. */
final class Sabot {
    private static final int GATE_FAILED = 1;
    private static final int PARTING_SECONDS = 30;
    private static final String WARNING = "Warning: ";
    private static final String ERROR = "sabot: ";

    private final String executable;
    private final Path folder;
    private final Log log;

    Sabot(String executable, Path folder, Log log) {
        this.executable = executable;
        this.folder = folder;
        this.log = log;
    }

    void run(List<String> arguments) throws MojoExecutionException, MojoFailureException {
        run(arguments, this::show);
    }

    /** All that a workspace could hold, relative to the project's root. */
    List<String> files() throws MojoExecutionException, MojoFailureException {
        StringBuilder json = new StringBuilder();
        run(List.of("show", "files", "--format=json", "--config.not_copied=[]"), line -> {
            if (!line.startsWith(WARNING)) {
                json.append(line);
            }
        });
        return List.of(new Gson().fromJson(json.toString(), String[].class));
    }

    private void show(String line) {
        if (line.startsWith(WARNING)) {
            log.warn(line.substring(WARNING.length()));
        } else {
            log.info(line);
        }
    }

    private void run(List<String> arguments, Consumer<String> output)
        throws MojoExecutionException, MojoFailureException {
        Process process = start(arguments);
        Thread stopper = new Thread(() -> stop(process));
        Runtime.getRuntime().addShutdownHook(stopper);
        try {
            String complaint = read(process, output);
            int status = process.waitFor();
            if (status == GATE_FAILED) {
                throw new MojoFailureException(complaint);
            }
            if (status != 0) {
                throw new MojoExecutionException(complaint + " (exit status " + status + ")");
            }
        } catch (IOException e) {
            throw new MojoExecutionException("cannot read what sabot prints", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("interrupted", e);
        } finally {
            stop(process);
            forget(stopper);
        }
    }

    private Process start(List<String> arguments) throws MojoExecutionException {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, executable);
        log.debug(Quoting.command(command));
        try {
            return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        } catch (IOException e) {
            throw new MojoExecutionException(
                "cannot start sabot. Put it on the PATH, or give its path as -Dsabot.executable",
                e);
        }
    }

    /** Returns the first line of sabot's error message, for Maven's own summary. */
    private static String read(Process process, Consumer<String> output) throws IOException {
        String complaint = "sabot has failed";
        try (BufferedReader lines =
                 new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
            for (String line; (line = lines.readLine()) != null;) {
                output.accept(line);
                if (line.startsWith(ERROR)) {
                    complaint = line;
                }
            }
        }
        return complaint;
    }

    // Process.destroy would also close the pipe, and so end sabot before it has saved its run.
    private static void stop(Process process) {
        process.toHandle().destroy();
        try {
            if (!process.waitFor(PARTING_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void forget(Thread stopper) {
        try {
            Runtime.getRuntime().removeShutdownHook(stopper);
        } catch (IllegalStateException shuttingDown) {
            log.debug(shuttingDown);
        }
    }
}
