package io.clpulse.storage.tables;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Judgement;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives an alert version a row for each affected test, or one if it has none, and a mark or a judged run one row. */
final class JudgementRows implements TopicRows {
    private final Codec<Judgement> codec = Codec.judgements();

    @Override
    public void add(Batch batch, long offset, byte @Nullable [] value)
            throws IOException, UndecodableException, ImpossibleRecordException {
        RejectLog.keepSchemaOf(batch, value);
        Judgement judgement = codec.decode(value);
        if (judgement.getPayload() instanceof Alert alert) {
            addAlert(batch, judgement, alert);
            return;
        }
        long version = judgement.getRunVersion();
        if (!Identities.isCountable(version)) {
            throw new ImpossibleRecordException("run_version is " + version);
        }
        if (judgement.getPayload() instanceof FailureMarks marks) {
            addMarks(batch, judgement, marks);
            return;
        }
        batch.markEndOfRun();
        if (batch.claim(Identities.judgedVersions(judgement.getRunId())).take(version, version)) {
            batch.add(StoredTable.JUDGEMENTS, judgement.getTime(), judgement, judgement.getPayload(), null);
        }
    }

    private static void addMarks(Batch batch, Judgement judgement, FailureMarks marks)
            throws IOException, ImpossibleRecordException {
        if (takePart(batch, Identities.markParts(judgement.getRunId(), judgement.getRunVersion()), marks.getPart())) {
            for (FailureMark mark : marks.getMarks()) {
                batch.add(StoredTable.MARKS, judgement.getTime(), judgement, mark, null);
            }
        }
    }

    private static boolean takePart(Batch batch, String key, int part) throws IOException, ImpossibleRecordException {
        if (part < 0) {
            throw new ImpossibleRecordException("part is " + part);
        }
        return batch.claim(key).take(part, part);
    }

    static void addAlert(Batch batch, Judgement judgement, Alert alert) throws IOException, ImpossibleRecordException {
        String key = Identities.alertParts(alert.getAlertId(), alert.getVersion());
        if (takePart(batch, key, alert.getPart())) {
            for (AffectedTest test : alert.getTests().isEmpty() ? List.of(new AffectedTest()) : alert.getTests()) {
                batch.add(StoredTable.ALERT_VERSIONS, judgement.getTime(), judgement, alert, test);
            }
        }
    }
}
