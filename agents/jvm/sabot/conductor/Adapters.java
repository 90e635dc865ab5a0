package sabot.conductor;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import sabot.Json;
import sabot.build.Module;

/** Compiles the classes of sabot.frameworks against the project's own frameworks. */
final class Adapters {
    private final Json setup;

    Adapters(Json setup) {
        this.setup = setup;
    }

    private boolean compile(String name, String path, Path folder) {
        return ToolProvider.findFirst("javac").orElseThrow().run(System.err, System.err,
                   "--release", "11", "-proc:none", "-XDstringConcat=inline", "-nowarn", "-cp",
                   path, "-d", folder.toString(),
                   setup.get("agent").text() + "/sabot/frameworks/" + name + ".java")
            == 0;
    }

    /** The folder of its classes; null if the framework's version is too old for it. */
    Path folderFor(Module module) throws IOException {
        List<String> jars = module.classPath.stream()
                                .filter(each
                                    -> Path.of(each).getFileName().toString().matches(
                                        "(junit|testng|opentest4j).*\\.jar"))
                                .collect(Collectors.toCollection(ArrayList::new));
        jars.add(setup.get("jar").text());
        Path folder = Path.of(
            setup.get("scratch").text(), module.framework + jars.hashCode(), "sabot-frameworks");
        if (Files.exists(folder)) {
            return folder;
        }
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        String path = String.join(File.pathSeparator, jars);
        if (module.framework.equals("Platform") && path.contains("junit-jupiter-api")
            && compile("JupiterStop", path, folder)) {
            Files.writeString(services.resolve("org.junit.jupiter.api.extension.Extension"),
                "sabot.frameworks.JupiterStop");
        }
        return compile(module.framework, path, folder) ? folder : null;
    }
}
