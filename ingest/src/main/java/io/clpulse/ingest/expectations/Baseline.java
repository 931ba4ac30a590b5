package io.clpulse.ingest.expectations;

import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The failures that Mesa's {@code *-fails.txt} files expect, by exact name. */
final class Baseline {
    /** The optional third column is the duration that a results.csv has. */
    private static final Pattern ROW = Pattern.compile("(.+),\\s*+([A-Za-z()]++)(?:,[\\d.]*+)?", Pattern.DOTALL);

    private final SortedMap<String, Entry> entries = new TreeMap<>();
    private final Map<String, Entry> byLowerCase = new HashMap<>();
    private final List<BaselineUse> uses = new ArrayList<>();

    /** A listed failure. INCOMPLETE stands for deqp-runner's Missing. */
    record Entry(String name, Status status, String word, String place) {
        boolean expects(Status actual) {
            return actual == status || (status == Status.INCOMPLETE && actual == Status.NOT_RUN);
        }
    }

    /** A later file overrides an earlier one. */
    Baseline(List<List<ListLine>> files) {
        files.forEach(this::read);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Counts a result's name as seen, whether or not its line is then used. */
    void note(String test, @Nullable String subtest) {
        if (!uses.isEmpty()) {
            Entry entry = find(test, subtest);
            String name = MesaNames.listed(MesaNames.joined(test, subtest));
            uses.forEach(use -> use.note(name, entry == null ? null : entry.name()));
        }
    }

    void noteEntry(String entry) {
        if (find(entry, null) != null) {
            note(entry, null);
        }
    }

    /** Whether a line expects this of a test or subtest under the name. deqp-runner then needs one for the name too. */
    boolean expectsUnder(String name, Status status) {
        String listed = MesaNames.listed(name);
        return entries.subMap(listed + '@', listed + (char) ('@' + 1)).values().stream()
                .anyMatch(entry -> entry.expects(status));
    }

    List<String> warnings(@Nullable String selection) {
        return uses.stream().flatMap(use -> use.warning(selection).stream()).toList();
    }

    @Nullable
    Entry find(String test, @Nullable String subtest) {
        String name = MesaNames.listed(MesaNames.joined(test, subtest));
        Entry exact = entries.get(name);
        if (exact != null || subtest == null) {
            return exact;
        }
        // piglit's own runner lower-cases subtests and deqp-runner does not, so either side may have lost its case.
        String lowerCase = lowerCase(name);
        return name.equals(lowerCase) ? byLowerCase.get(name) : entries.get(lowerCase);
    }

    private void read(List<ListLine> file) {
        Map<String, Integer> firstLines = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (ListLine line : file) {
            Matcher row = ROW.matcher(line.text());
            if (!row.matches()) {
                throw line.refused("expected NAME,STATUS, such as api@clbuildprogram,Fail, but found: %.120s"
                        .formatted(line.text()));
            }
            String name = MesaNames.listed(row.group(1));
            Integer firstLine = firstLines.putIfAbsent(name, line.number());
            if (firstLine != null) {
                throw line.refused(name + " is already listed on line " + firstLine + "; remove one of them");
            }
            name = MesaNames.withoutDeviceType(name);
            names.add(name);
            Status status = failure(row.group(2), line);
            if (status == null) {
                entries.remove(name);
                byLowerCase.remove(lowerCase(name));
            } else {
                Entry entry = new Entry(name, status, row.group(2), line.place());
                entries.put(name, entry);
                byLowerCase.put(lowerCase(name), entry);
            }
        }
        if (!names.isEmpty()) {
            uses.add(new BaselineUse(file.get(0).file(), names));
        }
    }

    private static @Nullable Status failure(String word, ListLine line) {
        return switch (lowerCase(word)) {
            case "fail", "expectedfail", "unexpectedimprovement(fail)" -> Status.FAIL;
            case "crash" -> Status.CRASH;
            case "timeout" -> Status.TIMEOUT;
            case "missing" -> Status.INCOMPLETE;
            case "pass", "warn", "skip", "flake", "knownflake", "unexpectedpass" -> null;
            case "unexpectedimprovement(pass)", "unexpectedimprovement(skip)", "unexpectedimprovement(warn)" -> null;
            default -> throw line.refused("unknown status " + word + "; use Fail, Crash, Timeout or Missing");
        };
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
