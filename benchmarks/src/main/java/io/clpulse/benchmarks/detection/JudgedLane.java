package io.clpulse.benchmarks.detection;

import io.clpulse.processors.history.HistoryHandler;
import io.clpulse.processors.history.HistoryStore;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.history.Window;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One lane through the real summaries and the real history processor, without the broker between them. */
final class JudgedLane implements HistoryStore {
    private final Codec<Summary> summaries = Codec.summaries();
    private final Codec<Judgement> judgements = Codec.judgements();
    private final List<Alert> sent = new ArrayList<>();
    private final HistoryHandler handler = new HistoryHandler(
            new OwnedPartition("benchmark", 0, 0, (topic, key, value) -> take(value)),
            this,
            System::nanoTime,
            new SimpleMeterRegistry());

    @Override
    public LaneHistory load(Lane lane, Place before) {
        return LaneHistory.empty(List::of);
    }

    @Override
    public boolean isJudged(String runId, long version) {
        return false;
    }

    /** Judges a run with one launch in each test, and returns the alerts that it changed. */
    List<Alert> judge(long position, List<String> tests, double[] timesNs) {
        RunInfo info = new RunInfo();
        info.setPosition(position);
        List<Object> payloads = new ArrayList<>(List.of(new RunStarted(info)));
        for (int test = 0; test < tests.size(); test++) {
            Launch launch = Payloads.launch(tests.get(test), null, 1, Payloads.KERNEL_COMMAND);
            launch.setReportedNs(Math.round(timesNs[test]));
            payloads.add(launch);
            payloads.add(Payloads.verdict(tests.get(test), null, 1, Status.PASS));
        }
        payloads.add(new RunFinished(Ending.COMPLETED));
        String runId = "run-" + position;
        RunAggregate run = RunAggregate.detailed();
        payloads.forEach(payload -> run.add(new Event(runId, run.lastSeq() + 1, Instant.EPOCH, payload)));
        sent.clear();
        SummaryParts.forEach(runId, run, part -> handler.handle(handler.nextOffset(), summaries.encode(part)));
        return List.copyOf(sent);
    }

    private void take(byte[] value) {
        try {
            if (judgements.decode(value).getPayload() instanceof Alert alert) {
                sent.add(alert);
            }
        } catch (UndecodableException e) {
            throw new IllegalStateException(e);
        }
    }
}
