package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Facts;
import io.clpulse.ingest.text.Excerpt;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The notes before an iteration: its filter, shard and seed. */
final class GtestNotes {
    private static final String FILTER = "Note: Google Test filter = ";
    private static final String PARAMETER_FILTER = "Note: Google Test parameter filter = ";
    private static final String REPEATING = "Repeating all tests (iteration ";
    private static final List<String> OPENINGS =
            List.of(FILTER, REPEATING, "[==========] Running ", "Running main() from ", "Note: This is test shard ");
    private static final Pattern SHARD = Pattern.compile("Note: This is test (shard \\d+ of \\d+)\\.");
    private static final Pattern SEED =
            Pattern.compile("Note: Randomizing tests' orders with a seed of (\\d{1,9}) \\.");

    private final Facts facts;
    private final Set<String> selection = new LinkedHashSet<>();
    private boolean repeating;
    private boolean continuing;
    private boolean announced;

    GtestNotes(Facts facts) {
        this.facts = facts;
    }

    static boolean opens(String line) {
        String text = line.stripLeading();
        return text.startsWith(FILTER) || text.startsWith(REPEATING);
    }

    /** Takes a line outside any iteration. */
    void read(String line, boolean terminated) {
        String text = Excerpt.clip(line.strip());
        announced |= !text.isEmpty()
                && OPENINGS.stream()
                        .anyMatch(opening -> text.startsWith(opening) || (!terminated && opening.startsWith(text)));
        repeating |= text.startsWith(REPEATING);
        continuing |= text.startsWith(REPEATING) && !text.startsWith(REPEATING + "1)");
        if (!text.startsWith("Note: ") || selection.size() > 2) {
            return;
        }
        Matcher shard = SHARD.matcher(text);
        Matcher seed = SEED.matcher(text);
        if (text.startsWith(FILTER) && !text.equals(FILTER + "*")) {
            selection.add("--gtest_filter=" + text.substring(FILTER.length()));
        } else if (text.startsWith(PARAMETER_FILTER)) {
            selection.add("--gtest_param_filter=" + text.substring(PARAMETER_FILTER.length()));
        } else if (shard.matches()) {
            selection.add(shard.group(1));
        } else if (seed.matches()) {
            facts.seed(Long.parseLong(seed.group(1)));
        }
    }

    /** Whether a program or an iteration has announced itself, and not yet begun. */
    boolean isAnnounced() {
        return announced;
    }

    /** Whether the next iteration is a later one of the same program. */
    boolean isContinuing() {
        return continuing;
    }

    /** Uses up the notes for the iteration that begins, and returns whether it is one of several. */
    boolean begin() {
        facts.selection(String.join(" ", selection));
        boolean repeated = repeating;
        selection.clear();
        repeating = false;
        continuing = false;
        announced = false;
        return repeated;
    }
}
