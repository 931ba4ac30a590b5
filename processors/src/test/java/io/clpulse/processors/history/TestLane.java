package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.processors.stream.Outbox;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A handler on a store that starts empty, with all that it has sent. */
final class TestLane implements HistoryStore {
    final List<Judgement> sent = new ArrayList<>();
    final Set<String> storedRuns = new HashSet<>();
    final List<LaneRun> otherDevices = new ArrayList<>();
    final PartitionHandler handler;
    long nowNs;
    int loads;

    private final Codec<Summary> summaries = Codec.summaries();
    private final Codec<Judgement> judgements = Codec.judgements();
    private final Map<String, Alert> alerts = new LinkedHashMap<>();
    private LaneHistory latestLoaded = LaneHistory.empty(List::of);
    private int runs;

    TestLane() {
        OwnedPartition partition = new OwnedPartition("topic", 0, 0, (topic, key, value) -> take(value));
        handler = new HistoryHandlers(this, Runnable::run, Long.MAX_VALUE, () -> nowNs, new SimpleMeterRegistry())
                .open(partition);
    }

    @Override
    public LaneHistory load(Lane lane, Place before) {
        loads++;
        latestLoaded = LaneHistory.empty(() -> otherDevices);
        return latestLoaded;
    }

    @Override
    public boolean isJudged(String runId, long version) {
        return storedRuns.contains(runId);
    }

    /** A run that started after all before it, with no position. */
    TestRun run() {
        runs++;
        return new TestRun("run-%04d".formatted(runs), Instant.ofEpochSecond(runs));
    }

    TestRun run(long position) {
        return run().at(position);
    }

    RunJudged judge(TestRun run) {
        run.parts().forEach(this::feed);
        return (RunJudged) sent.get(sent.size() - 1).getPayload();
    }

    Reruns reruns(TestRun run) {
        return latestLoaded.reruns(FinishedRun.of(run.parts()));
    }

    boolean isGreen(TestRun run) {
        return judge(run).getRegressions() == 0;
    }

    /** The reason in the mark of the run's only failure. */
    Reason reason(TestRun run) {
        RunJudged judged = judge(run);
        assertThat(judged.getFirstMarks()).hasSize(1);
        FailureMark mark = judged.getFirstMarks().get(0);
        assertThat(judged.getRegressions() > 0).as("red").isEqualTo(mark.getMark() == Mark.NEW);
        return mark.getReason();
    }

    void feed(Summary part) {
        handler.handle(handler.nextOffset(), summaries.encode(part));
    }

    /** The first part of each alert's latest version, oldest alert first. */
    List<Alert> alerts() {
        return List.copyOf(alerts.values());
    }

    List<Alert> alerts(AlertKind kind) {
        return alerts().stream().filter(alert -> alert.getKind() == kind).toList();
    }

    List<Alert> openAlerts() {
        return alerts().stream()
                .filter(alert -> alert.getState() == AlertState.OPEN)
                .toList();
    }

    Alert onlyAlert() {
        assertThat(alerts()).hasSize(1);
        return alerts().get(0);
    }

    static List<String> testsOf(Alert alert) {
        return alert.getTests().stream().map(test -> Subject.of(test).label()).toList();
    }

    private void take(byte[] value) {
        assertThat(value.length).isLessThan(Outbox.MAX_VALUE_BYTES);
        try {
            Judgement judgement = judgements.decode(value);
            sent.add(judgement);
            if (judgement.getPayload() instanceof Alert alert && alert.getPart() == 0) {
                alerts.put(alert.getAlertId(), alert);
            }
        } catch (UndecodableException e) {
            throw new AssertionError(e);
        }
    }
}
