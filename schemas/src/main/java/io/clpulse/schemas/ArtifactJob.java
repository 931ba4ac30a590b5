package io.clpulse.schemas;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The job that the logs of one artifact share when nobody names one, as in logs.zip@3f9a0c1e77b2. */
public final class ArtifactJob {
    private static final int DIGITS = 12;
    private static final int LONGEST_NAME = 60;
    private static final Pattern LABEL = Pattern.compile("(?s).*@[0-9a-f]{" + DIGITS + "}");

    private ArtifactJob() {}

    /** The unique text must end in at least 12 hexadecimal digits, as a digest or a UUID does. */
    public static String of(String path, String unique) {
        int start = Math.max(path.lastIndexOf('/') + 1, path.length() - LONGEST_NAME);
        return path.substring(start) + "@" + unique.substring(unique.length() - DIGITS);
    }

    /** Whether a user or a log gave this job. */
    public static boolean isChosen(@Nullable String job) {
        return job != null && !LABEL.matcher(job).matches();
    }
}
