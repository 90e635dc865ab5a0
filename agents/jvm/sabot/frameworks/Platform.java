package sabot.frameworks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import sabot.build.Module;
import sabot.host.Framework;
import sabot.host.Job;
import sabot.host.Order;

/** The JUnit Platform, with whatever engines the project has. */
public final class Platform implements Framework {
    private static final String DETECTS = "junit.jupiter.extensions.autodetection.enabled";
    private static final String LIFECYCLE = "junit.jupiter.testinstance.lifecycle.default";
    /** These give each test an instance of its own. With any other, a class is one test. */
    private static final Set<String> SEPARATING =
        Set.of("[engine:junit-jupiter]", "[engine:junit-vintage]");

    private Boolean detectsExtensions;
    private boolean sharesInstances;

    private static LauncherDiscoveryRequestBuilder newRequest(Module module) {
        return LauncherDiscoveryRequestBuilder.request().configurationParameters(module.parameters);
    }

    private void readParameters(Module module) {
        var parameters = newRequest(module).build().getConfigurationParameters();
        detectsExtensions = parameters.getBoolean(DETECTS).orElse(false);
        sharesInstances = parameters.get(LIFECYCLE).orElse("").trim().equalsIgnoreCase("per_class");
    }

    private static boolean isIncluded(TestDescriptor test, Module module, Set<String> leftOut) {
        for (TestDescriptor each = test; each != null; each = each.getParent().orElse(null)) {
            if (leftOut.contains(each.getUniqueId().toString())) {
                return false;
            }
        }
        TestSource source = test.getSource().orElse(null);
        return !(source instanceof MethodSource)
            || module.includes(
                ((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName());
    }

    private static void addFilters(
        LauncherDiscoveryRequestBuilder request, Job job, Module module) {
        Set<String> leftOut =
            Set.of(job.order.without.stream().map(Order::idOf).distinct().toArray(String[] ::new));
        request.filters((PostDiscoveryFilter)
                            test -> FilterResult.includedIf(isIncluded(test, module, leftOut)));
        if (!module.groups.isEmpty()) {
            request.filters(TagFilter.includeTags(module.groups));
        }
        if (!module.excludedGroups.isEmpty()) {
            request.filters(TagFilter.excludeTags(module.excludedGroups));
        }
        if (!module.engines.isEmpty()) {
            request.filters(EngineFilter.includeEngines(module.engines));
        }
        if (!module.excludedEngines.isEmpty()) {
            request.filters(EngineFilter.excludeEngines(module.excludedEngines));
        }
    }

    @Override
    public void run(Job job, Module module, List<String> classes) throws Exception {
        if (detectsExtensions == null) {
            readParameters(module);
        }
        if (!detectsExtensions) {
            job.loader().hideProvidersOf("org.junit.jupiter.api.extension.Extension");
        }
        LauncherDiscoveryRequestBuilder request =
            newRequest(module)
                .configurationParameter(DETECTS, "true")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        List<String> ids = job.chosenIds(classes);
        if (ids == null) {
            classes.forEach(name -> request.selectors(DiscoverySelectors.selectClass(name)));
        } else {
            ids.forEach(id -> request.selectors(DiscoverySelectors.selectUniqueId(id)));
        }
        addFilters(request, job, module);
        LauncherFactory.create().execute(request.build(), new Listener(job));
    }

    /**
     * One test, to sabot, is what the plan has before it runs: a method with all its parameters.
     */
    private final class Listener implements TestExecutionListener {
        private final Job job;
        private final Map<TestIdentifier, String> tests = new HashMap<>();
        private TestPlan plan;
        private TestIdentifier running;

        Listener(Job job) {
            this.job = job;
        }

        private boolean holdsInstanceState(TestIdentifier node, TestIdentifier engine) {
            TestSource source = node.getSource().orElse(null);
            return source instanceof ClassSource
                && (sharesInstances || !SEPARATING.contains(engine.getUniqueId())
                    || isPerClass(((ClassSource) source).getJavaClass(), 2));
        }

        private boolean isPerClass(Class<?> type, int depth) {
            return Arrays.stream(type.getAnnotations())
                       .anyMatch(each
                           -> each.annotationType().getSimpleName().equals("TestInstance")
                               ? each.toString().contains("PER_CLASS")
                               : depth > 0 && isPerClass(each.annotationType(), depth - 1))
                || Arrays.stream(type.getInterfaces())
                       .anyMatch(each -> !type.isAnnotation() && isPerClass(each, depth));
        }

        private void findTests(TestIdentifier node, TestIdentifier engine, String owner) {
            if (plan.getChildren(node).isEmpty() || holdsInstanceState(node, engine)) {
                tests.put(node, owner + " " + node.getUniqueId());
            } else {
                plan.getChildren(node).forEach(child -> findTests(child, engine, owner));
            }
        }

        @Override
        public void testPlanExecutionStarted(TestPlan started) {
            plan = started;
            for (TestIdentifier engine : plan.getRoots()) {
                plan.getChildren(engine).forEach(
                    top -> findTests(top, engine, nameOf(top).replace(' ', '_')));
            }
        }

        private String nameOf(TestIdentifier node) {
            TestSource source = node.getSource().orElse(null);
            if (source instanceof MethodSource) {
                return ((MethodSource) source).getClassName()
                    + "::" + ((MethodSource) source).getMethodName();
            }
            return source instanceof ClassSource ? ((ClassSource) source).getClassName()
                                                 : node.getDisplayName();
        }

        private List<TestIdentifier> testsIn(TestIdentifier node) {
            return tests.containsKey(node) ? List.of(node)
                                           : List.of(plan.getDescendants(node)
                                                     .stream()
                                                     .filter(tests::containsKey)
                                                     .toArray(TestIdentifier[] ::new));
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            if (tests.containsKey(node)) {
                job.begin(tests.get(running = node), nameOf(node));
            } else if (running == null && node.getParentId().isPresent()) {
                job.enter();
            }
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            if (running == null) {
                testsIn(node).forEach(test -> job.skip(tests.get(test), nameOf(test)));
            }
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                fail(node, result.getThrowable().orElseGet(Error::new));
            }
            if (node.equals(running)) {
                running = null;
                job.end();
            } else if (running == null && node.getParentId().isPresent()) {
                job.leave();
            }
        }

        private void fail(TestIdentifier node, Throwable cause) {
            List<TestIdentifier> within = running == null ? testsIn(node) : List.of(running);
            for (TestIdentifier test : within) {
                job.list(tests.get(test), nameOf(test));
                job.fail(tests.get(test), nameOf(node), cause);
            }
            if (within.isEmpty()) {
                job.fail(null, nameOf(node), cause);
            }
        }
    }
}
