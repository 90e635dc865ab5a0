package sabot.host;

import java.util.List;
import sabot.build.Module;

/** Runs tests. Each is compiled against the project's own version of its framework. */
public interface Framework {
    /** Those that the job wants, in these classes. Some of the classes may hold none. */
    void run(Job job, Module module, List<String> classes) throws Exception;
}
