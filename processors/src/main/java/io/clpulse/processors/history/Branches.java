package io.clpulse.processors.history;

import io.clpulse.schemas.avro.RunInfo;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which runs make a lane's history. */
public final class Branches {
    /** The main branches of a lab that names none. */
    public static final Set<String> DEFAULT_NAMES = Set.of("main", "master", "trunk");

    private static final Pattern GIT_PREFIX = Pattern.compile("^(refs/heads/|(refs/remotes/)?origin/)");

    private Branches() {}

    public static boolean isMain(@Nullable String branch) {
        return isMain(branch, DEFAULT_NAMES);
    }

    /** A run with no branch is on the main one. origin/X and refs/heads/X stand for X. */
    public static boolean isMain(@Nullable String branch, Set<String> mainNames) {
        return branch == null
                || branch.isEmpty()
                || mainNames.stream().map(Branches::bare).anyMatch(bare(branch)::equals);
    }

    /** Whether a run with these labels proposes a change, by its base or its branch. */
    public static boolean isChange(RunInfo info) {
        return info.getBase() != null || !isOnMain(info);
    }

    static boolean isOnMain(RunInfo info) {
        Boolean onMain = info.getOnMain();
        return onMain == null ? isMain(info.getBranch()) : onMain;
    }

    private static String bare(String branch) {
        return GIT_PREFIX.matcher(branch).replaceFirst("");
    }
}
