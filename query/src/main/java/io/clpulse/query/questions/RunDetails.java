package io.clpulse.query.questions;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.storage.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a report says about a run as a whole.
 *
 * @param testCounts tests' own verdicts by status
 * @param regressions the findings that would fail a gate; null until the run has been judged
 */
public record RunDetails(
        Run run,
        @Nullable String host,
        @Nullable String platform,
        @Nullable String selection,
        @Nullable Long seed,
        Map<String, String> properties,
        Map<String, Long> testCounts,
        Map<String, Long> subtestCounts,
        long flakyTests,
        long launches,
        long lenientPasses,
        List<Notice> notices,
        @Nullable Long regressions,
        List<Finding> findings) {

    /** Something to know that is no verdict. */
    public record Notice(
            Severity severity,
            String message,
            @Nullable String test,
            @Nullable String location) {}

    /** Something that is new against the lane's history. */
    public record Finding(
            String kind, String title, @Nullable String alertId) {}

    static RunDetails of(Run run, Row row) {
        Function<Object, Long> count = value -> ((Number) value).longValue();
        return new RunDetails(
                run,
                row.textOrNull("host"),
                row.textOrNull("platform"),
                row.textOrNull("selection"),
                row.numberOrNull("seed"),
                map(row, "properties", String::valueOf),
                map(row, "test_counts", count),
                map(row, "subtest_counts", count),
                row.number("flaky_tests"),
                row.number("launch_count"),
                row.number("lenient_passes"),
                structs(row, "run_notices").stream()
                        .map(notice -> new Notice(
                                Names.parse(Severity.class, text(notice, "severity")),
                                text(notice, "message"),
                                (String) notice.get("test"),
                                (String) notice.get("location")))
                        .toList(),
                row.numberOrNull("regressions"),
                structs(row, "findings").stream()
                        .map(finding -> new Finding(
                                text(finding, "kind"), text(finding, "title"), (String) finding.get("alert_id")))
                        .toList());
    }

    private static <T> Map<String, T> map(Row row, String column, Function<Object, T> convert) {
        Map<String, T> values = new TreeMap<>();
        if (row.get(column) instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> values.put(key.toString(), convert.apply(value)));
        }
        return values;
    }

    private static List<Map<?, ?>> structs(Row row, String column) {
        return row.list(column).stream().<Map<?, ?>>map(Map.class::cast).toList();
    }

    private static String text(Map<?, ?> struct, String field) {
        return (String) Objects.requireNonNull(struct.get(field));
    }
}
