package io.clpulse.query.history;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.processors.history.HistoryStore;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run's latest version in the archive.
 *
 * @param summary with its outcome, its counts and the notices that decide it
 * @param place where that version was on the summaries topic
 */
public record StoredRun(LaneRun facts, long version, RunSummary summary, HistoryStore.Place place) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** In the order of their ids. A null matches every suite or device. */
    public static List<StoredRun> in(Database database, @Nullable String suite, @Nullable String device) {
        Map<String, Map<String, String>> setups = new HashMap<>();
        return RunRows.list(database, row -> of(row, setups), RunFilter.of(new Scope(suite, device)), null, Slice.ALL)
                .stream()
                .sorted(comparing(run -> run.facts().runId()))
                .toList();
    }

    /** Reads only the lane's files. */
    static List<StoredRun> inLane(Database database, Lane lane) {
        return in(database.ofLane(lane.suite(), lane.device()), lane.suite(), lane.device());
    }

    public static Optional<StoredRun> byId(Database database, String runId) {
        return RunRows.list(database, row -> of(row, new HashMap<>()), RunFilter.of(Scope.ALL), runId, Slice.ALL)
                .stream()
                .findAny();
    }

    /** Whatever another topic or partition held came before. */
    boolean arrivedBefore(HistoryStore.Place other) {
        return !place.topicId().equals(other.topicId())
                || place.partition() != other.partition()
                || place.offset() < other.offset();
    }

    /** Most of a lane's runs have one setup, which is read once and shared. */
    private static StoredRun of(Row row, Map<String, Map<String, String>> setups) {
        String setup = row.textOrNull("setup");
        LaneRun facts = RunRows.facts(
                row,
                setup == null ? null : setups.computeIfAbsent(setup, StoredRun::properties),
                row.number("launches") > 0);
        RunSummary summary = new RunSummary();
        summary.setInfo(facts.info());
        summary.setOutcome(Names.parse(Outcome.class, row.text("outcome")));
        summary.setEnding(facts.ending());
        summary.setLastSeq(row.number("last_seq"));
        summary.setLastEventAt(row.instant("last_event_at"));
        summary.setTestCounts(counts(row, "test_counts"));
        summary.setSubtestCounts(counts(row, "subtest_counts"));
        summary.setNotices(row.list("decisive_notices").stream()
                .map(notice -> notice((Map<?, ?>) notice))
                .toList());
        HistoryStore.Place place = new HistoryStore.Place(
                row.text("summary_topic_id"), (int) row.number("summary_partition"), row.number("summary_offset"));
        return new StoredRun(facts, row.number("version"), summary, place);
    }

    private static Map<String, String> properties(String json) {
        try {
            return JSON.readerForMapOf(String.class).readValue(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, Long> counts(Row row, String column) {
        Map<String, Long> counts = new LinkedHashMap<>();
        if (row.get(column) instanceof Map<?, ?> stored) {
            stored.forEach((status, count) -> counts.put(status.toString(), ((Number) count).longValue()));
        }
        return counts;
    }

    private static Notice notice(Map<?, ?> fields) {
        return new Notice(
                Names.parse(Severity.class, String.valueOf(fields.get("severity"))),
                String.valueOf(fields.get("message")),
                (String) fields.get("test"),
                (String) fields.get("location"));
    }
}
