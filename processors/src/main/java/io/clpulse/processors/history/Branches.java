package io.clpulse.processors.history;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which runs make a lane's history. */
public final class Branches {
    public static final Set<String> MAIN = Set.of(
            "", "main", "master", "trunk", "origin/main", "origin/master", "refs/heads/main", "refs/heads/master");

    private Branches() {}

    /** A run with no branch is on the main one. */
    public static boolean isMain(@Nullable String branch) {
        return branch == null || MAIN.contains(branch);
    }
}
