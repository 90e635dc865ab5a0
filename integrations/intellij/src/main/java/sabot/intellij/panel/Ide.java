package sabot.intellij.panel;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What the panel needs of the program around it. */
public interface Ide {
    List<Path> modules();

    /** Saves the open files, and returns the environment of the user's shell. It may wait. */
    Map<String, String> prepare();

    /** The line and the column count from 1. */
    void open(Path file, int line, int column);
}
