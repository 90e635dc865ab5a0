package sabot.host;

import java.io.Serializable;
import java.util.HashSet;

/** What a test has done, or what has been done outside the tests. */
public final class Work implements Serializable {
    private static final long serialVersionUID = 1;

    public final HashSet<Integer> sites = new HashSet<>();
    public long steps;
    public double seconds;
    /** It has listened on a fixed port. */
    public boolean shares;
    public boolean spawns;
    /** It may have changed what Statics looks at. */
    public boolean leavesState;
    public boolean failed;
    /** Of a test. */
    public String name;

    /** `shareOfTime` is below 1 for what serves several tests at once. */
    public void add(Work more, double shareOfTime) {
        sites.addAll(more.sites);
        steps += more.steps;
        seconds += shareOfTime * more.seconds;
        shares |= more.shares;
        spawns |= more.spawns;
        leavesState |= more.leavesState;
    }
}
