package io.clpulse.storage.commit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest says of a file's contents, in words after its size. Release 0.1.0 writes none and passes over them.
 *
 * @param columns how many the file has; 0 for a file whose times and encodings may be those of 0.1.0
 * @param runs those that it has rows of; null when that is unknown, or the table names no run
 * @param byLane whether the files of its commit share their runs out by lane
 */
public record Bounds(int columns, @Nullable RunSet runs, boolean byLane) {
    public static final Bounds UNKNOWN = new Bounds(0, null, false);

    private static final String COLUMNS = "columns=";
    private static final String RUNS = "runs=";
    private static final String BY_LANE = "by-lane";

    /** Passes over the words of later releases. */
    static Bounds parse(List<String> words) {
        int columns = 0;
        RunSet runs = null;
        for (String word : words) {
            if (word.startsWith(COLUMNS)) {
                columns = Integer.parseInt(word.substring(COLUMNS.length()));
            } else if (word.startsWith(RUNS)) {
                runs = new RunSet(word.substring(RUNS.length()));
            }
        }
        return new Bounds(columns, runs, words.contains(BY_LANE));
    }

    List<String> words() {
        List<String> words = new ArrayList<>();
        if (columns > 0) {
            words.add(COLUMNS + columns);
        }
        if (byLane) {
            words.add(BY_LANE);
        }
        if (runs != null) {
            words.add(RUNS + runs.word());
        }
        return words;
    }
}
