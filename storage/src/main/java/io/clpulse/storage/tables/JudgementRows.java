package io.clpulse.storage.tables;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Judgement;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives an alert version a row for each affected test, or one if it has none, and a judged run one row. */
final class JudgementRows implements TopicRows {
    private final Codec<Judgement> codec = Codec.judgements();

    @Override
    public void add(Batch batch, long offset, byte @Nullable [] value)
            throws IOException, UndecodableException, ImpossibleRecordException {
        Judgement judgement = codec.decode(value);
        if (judgement.getPayload() instanceof Alert alert) {
            addAlert(batch, judgement, alert);
            return;
        }
        long version = judgement.getRunVersion();
        if (!Identities.isCountable(version)) {
            throw new ImpossibleRecordException("run_version is " + version);
        }
        batch.markEndOfRun();
        if (batch.claim(Identities.judgedVersions(judgement.getRunId())).take(version, version)) {
            batch.add(StoredTable.JUDGEMENTS, judgement.getTime(), judgement, judgement.getPayload());
        }
    }

    private static void addAlert(Batch batch, Judgement judgement, Alert alert)
            throws IOException, ImpossibleRecordException {
        if (alert.getPart() < 0) {
            throw new ImpossibleRecordException("part is " + alert.getPart());
        }
        String key = Identities.alertParts(alert.getAlertId(), alert.getVersion());
        if (batch.claim(key).take(alert.getPart(), alert.getPart())) {
            for (AffectedTest test : alert.getTests().isEmpty() ? List.of(new AffectedTest()) : alert.getTests()) {
                batch.add(StoredTable.ALERT_VERSIONS, judgement.getTime(), judgement, alert, test);
            }
        }
    }
}
