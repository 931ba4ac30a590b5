package io.clpulse.query.history;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.SetupChange;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one listing of runs, and the facts in its rows. */
public final class RunRows {
    private static final String FILTER = load("run-filter.sql");
    private static final Sql RUNS = Sql.of(load("runs.sql").formatted(FILTER));
    private static final Sql EVER = Sql.of(load("run-ids.sql").formatted("run_versions", FILTER));
    private static final Sql NOW = Sql.of(load("run-ids.sql").formatted("runs", FILTER));

    private RunRows() {}

    /** The last to arrive first. With an id, only that run. */
    public static <T> List<T> list(
            Database database, Function<Row, T> mapper, RunFilter filter, @Nullable String runId, Slice slice) {
        return database.list(
                RUNS,
                mapper,
                parameters(
                        filter,
                        slice.limit(),
                        slice.offset(),
                        runId,
                        SetupChange.PROPERTIES,
                        RunInfos.VARIABLE_PREFIX));
    }

    /** The last runs that pass the filter. Any of their versions may do, which is much cheaper to search. */
    public static List<String> ids(Database database, RunFilter filter, boolean anyVersion, long limit) {
        return database.list(anyVersion ? EVER : NOW, row -> row.text("run_id"), parameters(filter, limit));
    }

    private static @Nullable Object[] parameters(RunFilter filter, @Nullable Object... others) {
        List<@Nullable Object> all = new ArrayList<>(Arrays.asList(
                filter.scope().suite(),
                filter.scope().device(),
                filter.job(),
                filter.revision(),
                filter.branch(),
                filter.outcome(),
                filter.search()));
        all.addAll(Arrays.asList(others));
        return all.toArray();
    }

    private static String load(String name) {
        return Sql.load(RunRows.class, name).text();
    }

    /** The row has the runs view's labels, last_event_at and ending, and failed_outside_tests. */
    public static LaneRun facts(Row row) {
        return facts(row, null, false);
    }

    static LaneRun facts(Row row, @Nullable Map<String, String> properties, boolean launched) {
        String ending = row.textOrNull("ending");
        RunInfo info = info(row);
        info.setProperties(properties);
        return new LaneRun(
                row.text("run_id"),
                info,
                requireNonNullElse(info.getStartedAt(), row.instant("last_event_at")),
                ending == null ? null : Names.parse(Ending.class, ending),
                row.flag("failed_outside_tests"),
                launched,
                0);
    }

    private static RunInfo info(Row row) {
        RunInfo info = new RunInfo();
        info.setSource(row.textOrNull("source"));
        info.setJob(row.textOrNull("job"));
        info.setSuite(row.textOrNull("suite"));
        info.setSuiteVersion(row.textOrNull("suite_version"));
        info.setHost(row.textOrNull("host"));
        info.setDevice(row.textOrNull("device"));
        info.setPlatform(row.textOrNull("platform"));
        info.setDriverVersion(row.textOrNull("driver_version"));
        info.setRevision(row.textOrNull("revision"));
        info.setPosition(row.numberOrNull("position"));
        info.setBranch(row.textOrNull("branch"));
        info.setStartedAt(row.instantOrNull("started_at"));
        info.setFingerprint(row.textOrNull("fingerprint"));
        info.setLogDigest(row.textOrNull("log_digest"));
        info.setSelection(row.textOrNull("selection"));
        info.setBase(row.textOrNull("base"));
        info.setArguments(row.textOrNull("arguments"));
        info.setOnMain((Boolean) row.get("on_main"));
        return info;
    }
}
