package sabot.host;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;

/** What has come of an order. */
public final class Report implements Serializable {
    private static final long serialVersionUID = 1;

    /** In the protocol's words. */
    public String result = "passed";
    public String reason;
    /** The test that has failed first, and the name of the part of it that did; or null. */
    public String culprit;
    public String culpritName;
    public final ArrayList<String> failures = new ArrayList<>();
    /** Why tests have failed without a mutant, for the engine's debug log. */
    public String log = "";
    public double seconds;
    public long steps;
    /** Null if it is not known. */
    public Long state;
    /** The host could not run another order as a new one would. */
    public boolean isSpent;

    /** From a survey. */
    public LinkedHashMap<String, Work> tests;
    public Work outside;
    public HashMap<String, Long> pristine;
    public boolean hasLoadedSource;

    /** For a host that has ended without a word. */
    public static Report ofCrash() {
        Report report = new Report();
        report.result = "failed";
        report.reason = "crash";
        report.isSpent = true;
        return report;
    }

    public boolean hasPassed() {
        return result.equals("passed");
    }
}
