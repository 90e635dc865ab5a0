package sabot.host;

import java.io.Serializable;
import java.util.HashMap;

/** What a host is told first. */
public final class Launch implements Serializable {
    private static final long serialVersionUID = 1;

    /** The JSON of a sabot.build.Module. */
    public String module;
    /** The worker's folder, the project's copy in it, and the folder of the framework's adapter. */
    public String folder;
    public String root;
    public String adapter;
    /** By the name of each class of a source. */
    public HashMap<String, Integer> firstSites;
    public int siteCount;
}
