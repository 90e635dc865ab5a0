package sabot.host;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;

/** What a host is to run. A test is named by its class, a space, and its framework's id for it. */
public final class Order implements Serializable {
    private static final long serialVersionUID = 1;

    /** Null for all. */
    public ArrayList<String> tests;
    public final HashSet<String> without = new HashSet<>();
    /** The mutant's classes, by name. */
    public final HashMap<String, byte[]> classes = new HashMap<>();
    /** Steps for each test, and for those that need more. */
    public long budget = Long.MAX_VALUE;
    public final HashMap<String, Long> budgets = new HashMap<>();
    /** After a failure. */
    public boolean goesOn;
    public boolean wantsState;
    public boolean isSurvey;
    /** The sources have a line more, as after the engine's harmless edit. */
    public boolean movesLines;
    public boolean isReversed;
    /** By field, its digest once its class is initialised; null to keep those sent before. */
    public HashMap<String, Long> pristine;

    public static String classOf(String test) {
        return test.substring(0, test.indexOf(' '));
    }

    public static String idOf(String test) {
        return test.substring(test.indexOf(' ') + 1);
    }
}
