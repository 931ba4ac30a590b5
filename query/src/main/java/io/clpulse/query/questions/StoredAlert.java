package io.clpulse.query.questions;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.storage.Row;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An alert in its latest state.
 *
 * @param changes what else differs between the last good and the first bad run
 * @param tests the first of its testCount tests, those that have not recovered first
 * @param mutedUntil null also for a mute with no end
 * @param note that of the latest acknowledgement or mute
 */
public record StoredAlert(
        String alertId,
        AlertKind kind,
        State state,
        String suite,
        String device,
        String title,
        @Nullable String detail,
        @Nullable RunLabel lastGood,
        RunLabel firstBad,
        RunLabel raised,
        Instant raisedAt,
        Instant updatedAt,
        List<String> changes,
        long testCount,
        List<Test> tests,
        @Nullable Instant mutedUntil,
        @Nullable String note) {

    /** The most urgent first. */
    public enum State {
        OPEN,
        ACKNOWLEDGED,
        MUTED,
        RESOLVED
    }

    /** A test, or one of its timing series with the typical values on either side of the step. */
    public record Test(
            @Nullable String test,
            @Nullable String subtest,
            @Nullable String series,
            @Nullable Double before,
            @Nullable Double after,
            boolean recovered) {

        static Test of(Row row) {
            return new Test(
                    row.textOrNull("test"),
                    row.textOrNull("subtest"),
                    row.textOrNull("series"),
                    row.realOrNull("before"),
                    row.realOrNull("after"),
                    row.flag("recovered"));
        }
    }

    /** Takes the rows of one alert. One with no tests still has a row. */
    static StoredAlert of(List<Row> rows, int mostTests) {
        Row row = rows.get(0);
        long testCount = row.number("test_count");
        return new StoredAlert(
                row.text("alert_id"),
                Names.parse(AlertKind.class, row.text("kind")),
                Names.parse(State.class, row.text("state")),
                row.text("suite"),
                row.text("device"),
                row.text("title"),
                row.textOrNull("detail"),
                row.get("last_good_run_id") == null ? null : RunLabel.of(row, "last_good"),
                RunLabel.of(row, "first_bad"),
                RunLabel.of(row, "raised"),
                row.instant("raised_at"),
                row.instant("time"),
                Lists.texts(row, "changes"),
                testCount,
                rows.stream()
                        .limit(Math.min(testCount, mostTests))
                        .map(Test::of)
                        .toList(),
                row.instantOrNull("muted_until"),
                row.textOrNull("note"));
    }
}
