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
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one listing of runs, and the facts in its rows. */
public final class RunRows {
    private static final Sql RUNS = Sql.load(RunRows.class, "runs.sql");

    private RunRows() {}

    /** The last to arrive first. With an id, only that run. */
    public static <T> List<T> list(
            Database database, Function<Row, T> mapper, RunFilter filter, @Nullable String runId, Slice slice) {
        return database.list(
                RUNS,
                mapper,
                slice.limit(),
                slice.offset(),
                runId,
                filter.scope().suite(),
                filter.scope().device(),
                filter.job(),
                filter.revision(),
                filter.branch(),
                filter.outcome(),
                filter.search(),
                SetupChange.PROPERTIES,
                RunInfos.VARIABLE_PREFIX);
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
