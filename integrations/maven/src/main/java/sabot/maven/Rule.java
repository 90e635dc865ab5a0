package sabot.maven;

import java.util.List;

/** An operator of your own. Give it a public constructor, and name it in mutationRules. */
public interface Rule {
    /** One mutant for each edit. The path is relative to the project's root. */
    List<Edit> edits(String path, String text) throws Exception;

    /** One of sabot's categories of operator. */
    default String category() {
        return "logic";
    }
}
