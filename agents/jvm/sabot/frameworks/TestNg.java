package sabot.frameworks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import sabot.build.Module;
import sabot.host.Framework;
import sabot.host.Job;

/** TestNG. The methods of a class share an instance, so to sabot a class is one test. */
public final class TestNg implements Framework {
    @Override
    public void run(Job job, Module module, List<String> classes) throws ClassNotFoundException {
        TestNG testNg = new TestNG(false);
        if (module.suites.isEmpty()) {
            List<Class<?>> types = new ArrayList<>();
            // Any class may hold the set-up of the whole suite.
            for (String name : module.isolatesClasses ? classes : module.testClasses) {
                types.add(Class.forName(name, false, job.loader()));
            }
            testNg.setTestClasses(types.toArray(new Class<?>[0]));
        } else {
            testNg.setTestSuites(module.suites);
        }
        if (!module.groups.isEmpty()) {
            testNg.setGroups(String.join(",", module.groups));
        }
        if (!module.excludedGroups.isEmpty()) {
            testNg.setExcludedGroups(String.join(",", module.excludedGroups));
        }
        testNg.setVerbose(0);
        testNg.addListener((ITestNGListener) new Listener(job, module));
        testNg.run();
    }

    private static final class Listener
        extends TestListenerAdapter implements IInvokedMethodListener, IMethodInterceptor {
        private final Job job;
        private final Module module;

        Listener(Job job, Module module) {
            this.job = job;
            this.module = module;
        }

        private static String classOf(ITestNGMethod method) {
            return method.getTestClass().getName();
        }

        /** Null for what serves other classes too. */
        private static String testOf(ITestNGMethod method) {
            boolean isOwn = method.isTest() || method.isBeforeClassConfiguration()
                || method.isAfterClassConfiguration() || method.isBeforeMethodConfiguration()
                || method.isAfterMethodConfiguration();
            return isOwn ? classOf(method) + " class" : null;
        }

        @Override
        public List<IMethodInstance> intercept(
            List<IMethodInstance> methods, ITestContext context) {
            return methods.stream()
                .filter(each -> job.wants(testOf(each.getMethod())))
                .filter(each
                    -> module.includes(classOf(each.getMethod()), each.getMethod().getMethodName()))
                .collect(Collectors.toList());
        }

        @Override
        public void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
            ITestNGMethod method = invoked.getTestMethod();
            if (job.isDecided() && method.isTest()) {
                throw new SkipException("decided");
            }
            if (testOf(method) != null) {
                job.begin(testOf(method), classOf(method));
            }
        }

        @Override
        public void afterInvocation(IInvokedMethod invoked, ITestResult result) {
            job.end();
        }

        @Override
        public void onTestFailure(ITestResult result) {
            ITestNGMethod method = result.getMethod();
            if (testOf(method) != null) {
                job.list(testOf(method), classOf(method));
            }
            job.fail(testOf(method), classOf(method) + "::" + method.getMethodName(),
                result.getThrowable());
        }

        @Override
        public void onConfigurationFailure(ITestResult result) {
            onTestFailure(result);
        }
    }
}
