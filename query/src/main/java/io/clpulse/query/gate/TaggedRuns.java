package io.clpulse.query.gate;

import static java.util.stream.Collectors.toMap;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Finds the runs that were ever stored with a property's value, removed ones included. */
public final class TaggedRuns {
    private static final Sql TAGGED = Sql.load(TaggedRuns.class, "tagged-runs.sql");

    private final Database database;

    public TaggedRuns(Database database) {
        this.database = database;
    }

    /** By run id. A summary holds only how the run stands, its test counts, source, fingerprint and properties. */
    public Map<String, RunSummary> find(String property, String value) {
        Map<String, RunSummary> runs = new HashMap<>();
        database.forEach(TAGGED, row -> runs.put(row.text("run_id"), summary(row)), property, value);
        return runs;
    }

    private static RunSummary summary(Row row) {
        RunInfo info = new RunInfo();
        info.setSource(row.textOrNull("source"));
        info.setFingerprint(row.textOrNull("fingerprint"));
        info.setProperties(map(row, "properties", String::valueOf));
        String ending = row.textOrNull("ending");
        RunSummary summary = new RunSummary();
        summary.setInfo(info);
        summary.setOutcome(Names.parse(Outcome.class, row.text("outcome")));
        summary.setEnding(ending == null ? null : Names.parse(Ending.class, ending));
        summary.setLastSeq(row.number("last_seq"));
        summary.setTestCounts(map(row, "test_counts", count -> ((Number) count).longValue()));
        return summary;
    }

    private static <T> Map<String, T> map(Row row, String column, Function<Object, T> value) {
        return row.get(column) instanceof Map<?, ?> entries
                ? entries.entrySet().stream()
                        .collect(toMap(entry -> entry.getKey().toString(), entry -> value.apply(entry.getValue())))
                : Map.of();
    }
}
