package io.clpulse.storage.tables;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.Column.Kind;
import java.util.List;

/** The archive's tables. Their columns follow the Avro schemas, so a new field is a new column. */
@SuppressWarnings("ImmutableEnumChecker") // A Shape does not change once it is built.
public enum StoredTable {
    LAUNCHES(event().record(Launch.getClassSchema())),
    VERDICTS(event().record(Verdict.getClassSchema())),
    TEST_STARTS(event().record(TestStarted.getClassSchema())),
    MEASUREMENTS(event().record(Measurement.getClassSchema())),
    NOTICES(event().record(Notice.getClassSchema())),
    LOGS(event().record(LogChunk.getClassSchema())),
    BUILDS(event().record(ProgramBuild.getClassSchema())),
    API_ERRORS(event().record(ApiError.getClassSchema())),
    FINDINGS(event().record(KernelFinding.getClassSchema())),
    EVIDENCE_CHUNKS(event().record(EvidenceChunk.getClassSchema(), "gzip", "sendable", "oversized")
            .value("chunk_bytes", Kind.LONG)
            .value("state", Kind.TEXT)),
    RUN_EVENTS(event().value("kind", Kind.TEXT).value("detail", Kind.TEXT)),
    RUN_VERSIONS(summary()
            .record(RunSummary.getClassSchema())
            .value("summary_topic_id", Kind.TEXT)
            .value("summary_partition", Kind.INT)
            .value("summary_offset", Kind.LONG)),
    SUMMARY_PARTS(summary()),
    TEST_SUMMARY_VERSIONS(summary().record(TestSummary.getClassSchema())),
    TIMING_SUMMARY_VERSIONS(summary().record(TimingSummary.getClassSchema())),
    ALERT_VERSIONS(judgement().record(Alert.getClassSchema(), "tests").record(AffectedTest.getClassSchema())),
    JUDGEMENTS(judgement().record(RunJudged.getClassSchema()).value("amendment", Kind.LONG)),
    MARKS(judgement().record(FailureMark.getClassSchema()).value("amendment", Kind.LONG)),
    AMENDMENTS(new Shape()
            .value("amendment", Kind.LONG)
            .value("run_id", Kind.TEXT)
            .value("time", Kind.TIMESTAMP)
            .value("removed", Kind.BOOLEAN)
            .value("from_suite", Kind.TEXT)
            .value("from_device", Kind.TEXT)
            .value("suite", Kind.TEXT)
            .value("device", Kind.TEXT)
            .value("revision", Kind.TEXT)
            .value("position", Kind.LONG)
            .value("branch", Kind.TEXT)
            .value("job", Kind.TEXT)
            .value("base", Kind.TEXT)
            .value("on_main", Kind.BOOLEAN)
            .value("reported_device", Kind.TEXT)),
    REPLAYS(new Shape()
            .value("amendment", Kind.LONG)
            .value("suite", Kind.TEXT)
            .value("device", Kind.TEXT)
            .value("time", Kind.TIMESTAMP)
            .value("summary_topic_id", Kind.TEXT)
            .value("summary_partition", Kind.INT)
            .value("first_offset", Kind.LONG)
            .value("end_offset", Kind.LONG)),
    ALERT_ACTIONS(new Shape()
            .value("alert_id", Kind.TEXT)
            .value("time", Kind.TIMESTAMP)
            .value("action", Kind.TEXT)
            .value("until", Kind.TIMESTAMP)
            .value("note", Kind.TEXT)
            .value("commit_number", Kind.LONG)),
    ALERT_NOTES(new Shape()
            .value("alert_id", Kind.TEXT)
            .value("time", Kind.TIMESTAMP)
            .value("note", Kind.TEXT)
            .value("owner", Kind.TEXT)
            .value("bug", Kind.TEXT)
            .value("commit_number", Kind.LONG)),
    REJECTS(partition()
            .value("kafka_offset", Kind.LONG)
            .value("reason", Kind.TEXT)
            .value("value", Kind.BYTES)),
    TAKEN_UP(partition().value("kafka_offset", Kind.LONG).value("run_id", Kind.TEXT)),
    ORIGINALS(event().value("unread", Kind.TEXT).value("value", Kind.BYTES)),
    LATER_SCHEMAS(new Shape()
            .value("time", Kind.TIMESTAMP)
            .value("fingerprint", Kind.TEXT)
            .value("definition", Kind.TEXT)),
    GAPS(partition().value("first_offset", Kind.LONG).value("last_offset", Kind.LONG));

    private final Shape shape;

    StoredTable(Shape shape) {
        this.shape = shape;
    }

    public String tableName() {
        return Names.of(this);
    }

    public List<Column> columns() {
        return shape.columns();
    }

    Shape shape() {
        return shape;
    }

    private static Shape event() {
        return new Shape().record(Event.getClassSchema(), "payload");
    }

    private static Shape summary() {
        return new Shape().record(Summary.getClassSchema(), "payload");
    }

    private static Shape judgement() {
        return new Shape().record(Judgement.getClassSchema(), "payload");
    }

    private static Shape partition() {
        return new Shape()
                .value("time", Kind.TIMESTAMP)
                .value("topic", Kind.TEXT)
                .value("topic_id", Kind.TEXT)
                .value("kafka_partition", Kind.INT);
    }
}
