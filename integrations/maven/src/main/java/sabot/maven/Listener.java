package sabot.maven;

/** Follows a run. Give it a public constructor, and name it in listeners. */
public interface Listener {
    default void beforeRun() throws Exception {}

    /** Comes before the file's first verdict. Files are tested side by side. */
    default void beforeFile(String path) throws Exception {}

    /** Comes again for the same id if sabot corrects a verdict. */
    default void afterMutant(Mutant mutant) throws Exception {}

    /** Comes at the end of the run, since any verdict may be corrected until then. */
    default void afterFile(String path) throws Exception {}

    /** The score is from 0 to 1, or null if no mutant counts. */
    default void afterRun(Double score) throws Exception {}
}
