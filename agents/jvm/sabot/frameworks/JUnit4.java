package sabot.frameworks;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;
import sabot.build.Module;
import sabot.host.Framework;
import sabot.host.Job;

/** JUnit 4 without the Platform. */
public final class JUnit4 implements Framework {
    private static boolean holdsTests(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers())
            && (type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type)
                || Arrays.stream(type.getMethods())
                    .anyMatch(each
                        -> each.isAnnotationPresent(Test.class) || each.getName().equals("suite")));
    }

    @Override
    public void run(Job job, Module module, List<String> classes) throws ClassNotFoundException {
        for (String name : classes) {
            Class<?> type = Class.forName(name, false, job.loader());
            if (!job.isDecided() && holdsTests(type)) {
                job.enter();
                new ClassRun(job, module, type).run();
                job.leave();
            }
        }
    }

    private static final class ClassRun extends RunListener {
        private final Job job;
        private final Module module;
        private final Class<?> type;
        private final RunNotifier notifier = new RunNotifier();
        private final List<Description> wanted = new ArrayList<>();
        private Description running;

        ClassRun(Job job, Module module, Class<?> type) {
            this.job = job;
            this.module = module;
            this.type = type;
        }

        private String idOf(Description test) {
            return type.getName() + " " + test.getDisplayName();
        }

        private static String nameOf(Description test) {
            return test.getClassName()
                + (test.getMethodName() == null ? "" : "::" + test.getMethodName());
        }

        private boolean isIn(Description test, List<String> groups) {
            for (Category category : Arrays.asList(
                     test.getAnnotation(Category.class), type.getAnnotation(Category.class))) {
                for (Class<?> each : category == null ? new Class<?>[0] : category.value()) {
                    if (isAnyOf(each, groups)) {
                        return true;
                    }
                }
            }
            return false;
        }

        private static boolean isAnyOf(Class<?> category, List<String> groups) {
            return category != null
                && (groups.contains(category.getName()) || isAnyOf(category.getSuperclass(), groups)
                    || Arrays.stream(category.getInterfaces())
                        .anyMatch(each -> isAnyOf(each, groups)));
        }

        private boolean wants(Description test) {
            if (!test.isTest()) {
                return test.getChildren().stream().anyMatch(this::wants);
            }
            return job.wants(idOf(test))
                && module.includes(test.getClassName(), test.getMethodName())
                && (module.groups.isEmpty() || isIn(test, module.groups))
                && !isIn(test, module.excludedGroups);
        }

        private void findWanted(Description test) {
            test.getChildren().forEach(this::findWanted);
            if (test.isTest() && wants(test)) {
                wanted.add(test);
            }
        }

        void run() {
            Runner runner = Request.aClass(type).getRunner();
            findWanted(runner.getDescription());
            notifier.addListener(this);
            try {
                new Filter() {
                    @Override
                    public boolean shouldRun(Description test) {
                        return wants(test);
                    }

                    @Override
                    public String describe() {
                        return "sabot";
                    }
                }.apply(runner);
                runner.run(notifier);
            } catch (NoTestsRemainException | StoppedByUserException end) {
                // Nothing more is to be run.
            }
        }

        @Override
        public void testStarted(Description test) {
            job.begin(idOf(running = test), nameOf(test));
        }

        @Override
        public void testIgnored(Description test) {
            job.skip(idOf(test), nameOf(test));
        }

        @Override
        public void testFailure(Failure failure) {
            for (Description test : running == null ? wanted : List.of(running)) {
                job.list(idOf(test), nameOf(test));
                job.fail(idOf(test), nameOf(failure.getDescription()), failure.getException());
            }
        }

        @Override
        public void testFinished(Description test) {
            running = null;
            job.end();
            if (job.isDecided()) {
                notifier.pleaseStop();
            }
        }
    }
}
