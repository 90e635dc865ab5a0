package sabot.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Runs `sabot run`. A parameter that is not given leaves sabot's own setting as it is. */
@Mojo(name = "process", defaultPhase = LifecyclePhase.VERIFY, aggregator = true, threadSafe = true)
public final class ProcessMojo extends SabotMojo {
    private static final String MUTO_PACKAGE = "^com\\.github\\.mkolisnyk\\.muto\\.(\\w+\\.)*";
    private static final String MUTO_OUTPUT = "target/muto";
    private static final String MUTO_WORKSPACE = "target/muto/workspace";
    private static final String EVERY_SITE = "OneByOneMutationStrategy";
    private static final String ONE_SITE = "SingleSetMutationStrategy";
    private static final Map<String, String> MUTO_RULES =
        Map.of("BlockCleanMutationRule", "block-clean", "NumberSignMutationRule", "number-sign");

    /** Where the workspaces are made. */
    @Parameter(property = "muto.target.directory")
    private File targetDirectory;

    /** The test command. It is split at white space, and no shell reads it. */
    @Parameter(property = "muto.run.command")
    private String runCommand;

    /** The folder, in the workspace or the project, to which the tests write JUnit XML. */
    @Parameter(property = "muto.testreports.directory")
    private File testReportsLocation;

    /** What is not copied: parts of paths, or regular expressions for whole ones. */
    @Parameter
    private List<String> excludes = List.of();

    /** What is mutated, in the same form. */
    @Parameter
    private List<String> includes = List.of();

    /** Muto's rules, sabot's operators, or classes that implement sabot.maven.Rule. */
    @Parameter
    private List<String> mutationRules = List.of();

    /** OneByOneMutationStrategy for every mutant, SingleSetMutationStrategy for one a file. */
    @Parameter
    private List<String> mutationStrategies = List.of();

    /** OneByOneFileProcessingStrategy, the only one. */
    @Parameter
    private List<String> fileStrategies = List.of();

    /** ConsoleListener, XmlListener, or classes that implement sabot.maven.Listener. */
    @Parameter
    private List<String> listeners = List.of();

    /** Fails the build under this score, from 0 to 1. */
    @Parameter(property = "sabot.failUnder")
    private String failUnder;

    /** More arguments for `sabot run`. They win over the other parameters. */
    @Parameter(property = "sabot.arguments")
    private List<String> arguments = List.of();

    @Parameter(defaultValue = "${plugin}", readonly = true)
    private PluginDescriptor plugin;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true)
    private MojoExecution execution;

    private final List<String> command = new ArrayList<>(List.of("run"));

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (isSkipped()) {
            getLog().info("Skipped");
        } else if (outerModules().anyMatch(this::hasThisExecution)) {
            getLog().info("Skipped: the run of the enclosing module tests this one too");
        } else {
            Sabot sabot = sabot();
            OwnClasses own = new OwnClasses(plugin, project);
            translateStrategies();
            translateListeners(own);
            translateRules(own);
            translateFiles(sabot);
            translateTests();
            set("workspace_dir", targetDirectory);
            set("report_dir", outputDirectory);
            set("fail_under", failUnder);
            command.addAll(given(arguments));
            sabot.run(command);
        }
    }

    private boolean hasThisExecution(MavenProject module) {
        Plugin declared = module.getPlugin(plugin.getPluginLookupKey());
        PluginExecution same =
            declared == null ? null : declared.getExecutionsAsMap().get(execution.getExecutionId());
        return same != null && !"none".equals(same.getPhase());
    }

    private void translateStrategies() throws MojoExecutionException {
        choose("fileStrategies", fileStrategies, "OneByOneFileProcessingStrategy");
        Set<String> chosen = choose("mutationStrategies", mutationStrategies, EVERY_SITE, ONE_SITE);
        if (!chosen.isEmpty()) {
            set("per_file", chosen.contains(EVERY_SITE) ? 0 : 1);
        }
    }

    private void translateListeners(OwnClasses own) throws MojoExecutionException {
        List<String> programs = new ArrayList<>();
        for (String name : shortNames(listeners)) {
            if (name.equals("XmlListener")) {
                setList("reports", List.of("html", "muto-xml"));
                set("report_dir", inModule(MUTO_OUTPUT));
                // Muto's XML names every test that failed, and not only the first.
                set("full_matrix", true);
            } else if (name.equals("ConsoleListener")) {
                programs.add(own.command(ListenerProgram.class, ConsoleListener.class));
            } else if (!name.equals("DummyListener")) {
                programs.add(own.command(ListenerProgram.class, own.load(name, Listener.class)));
            }
        }
        setList("listeners", programs);
    }

    private void translateRules(OwnClasses own) throws MojoExecutionException {
        List<String> operators = new ArrayList<>();
        List<String> plugins = new ArrayList<>();
        for (String name : shortNames(mutationRules)) {
            if (MUTO_RULES.containsKey(name) || isOperator(name)) {
                operators.add(MUTO_RULES.getOrDefault(name, name));
            } else {
                Class<?> rule = own.load(name, Rule.class);
                operators.add(RuleProgram.operatorName(rule));
                plugins.add(own.command(RuleProgram.class, rule));
            }
        }
        if (operators.stream().anyMatch(MUTO_RULES::containsValue)) {
            plugins.add(writeTextRulesForAllLanguages().toString());
        }
        setList("operators", operators);
        setList("plugins", plugins);
    }

    private static boolean isOperator(String rule) {
        return rule.matches("[a-z0-9_-]+");
    }

    // Java read as plain text would lose its build, which tells invalid mutants from killed ones.
    private Path writeTextRulesForAllLanguages() throws MojoExecutionException {
        Path file = Path.of(project.getBuild().getDirectory(), "sabot", "muto-rules.yaml");
        try (InputStream bundled = ProcessMojo.class.getResourceAsStream("text.yaml")) {
            String rules = new String(bundled.readAllBytes(), UTF_8);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, rules.substring(rules.indexOf("\noperators:")));
        } catch (IOException e) {
            throw new MojoExecutionException("cannot write " + file, e);
        }
    }

    private void translateFiles(Sabot sabot) throws MojoExecutionException, MojoFailureException {
        if (given(excludes).isEmpty() && given(includes).isEmpty()) {
            return;
        }
        List<String> files = sabot.files();
        Predicate<String> isExcluded = PathPatterns.anyOf(given(excludes), source());
        setFiles("not_copied", files, isExcluded);
        if (!given(includes).isEmpty()) {
            translateIncludes(files.stream().filter(isExcluded.negate()).collect(toList()));
        }
    }

    private void translateIncludes(List<String> copied) throws MojoExecutionException {
        Predicate<String> isIncluded = PathPatterns.anyOf(given(includes), source(), workspace())
                                           .and(file -> !isBuildProduct(file));
        if (copied.stream().noneMatch(isIncluded)) {
            throw new MojoExecutionException("includes: " + includes + " matches no file");
        }
        setFiles("include", copied, isIncluded);
        if (!given(mutationRules).stream().allMatch(ProcessMojo::isOperator)) {
            setFiles("lang.text.include", copied,
                isIncluded.and(file -> !file.matches(".*\\.(java|kt)")));
        }
    }

    private boolean isBuildProduct(String file) {
        String path = source() + "/" + file;
        return session.getAllProjects().stream().anyMatch(
            module -> path.startsWith(module.getBuild().getDirectory() + "/"));
    }

    private void translateTests() {
        if (runCommand != null) {
            set("test_command", Quoting.command(List.of(runCommand.trim().split("\\s+"))));
        }
        if (testReportsLocation == null) {
            return;
        }
        Path location = inModule(testReportsLocation.getPath());
        Path root = location.startsWith(workspace()) ? workspace() : source();
        if (location.equals(root)) {
            // sabot clears old reports away, and pom.xml is not one.
            setList("junit_reports", List.of("**/TEST-*.xml"));
        } else if (location.startsWith(root)) {
            setList("junit_reports", List.of(Quoting.glob(root.relativize(location).toString())));
        } else {
            getLog().warn("testReportsLocation is not used: it must lie in targetDirectory or in "
                + "sourceDirectory, so that each worker has its own");
        }
    }

    private Path workspace() {
        return inModule(targetDirectory == null ? MUTO_WORKSPACE : targetDirectory.getPath());
    }

    private void set(String key, Object value) {
        if (value != null) {
            command.add("--config." + key + "=" + value);
        }
    }

    private void setList(String key, List<String> items) {
        set(key, items.isEmpty() ? null : Quoting.tomlList(items));
    }

    private void setFiles(String key, List<String> files, Predicate<String> isChosen) {
        if (files.stream().anyMatch(isChosen)) {
            setList(key, List.of(PathPatterns.glob(files, isChosen)));
        }
    }

    private static Set<String> choose(String parameter, List<String> names, String... known)
        throws MojoExecutionException {
        Set<String> chosen = shortNames(names);
        for (String name : chosen) {
            if (!List.of(known).contains(name)) {
                throw new MojoExecutionException(
                    parameter + " takes " + String.join(" or ", known) + ", not " + name);
            }
        }
        return chosen;
    }

    private static Set<String> shortNames(List<String> names) {
        Set<String> shortNames = new LinkedHashSet<>();
        given(names).forEach(name -> shortNames.add(name.replaceFirst(MUTO_PACKAGE, "")));
        return shortNames;
    }

    /** Maven gives null for an empty element. */
    private static List<String> given(List<String> items) {
        return items.stream().filter(Objects::nonNull).collect(toList());
    }
}
