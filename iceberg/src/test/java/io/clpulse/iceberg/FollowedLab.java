package io.clpulse.iceberg;

import static io.clpulse.storage.Records.event;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummaries;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Records;
import io.clpulse.storage.tables.AmendmentLog.AmendedRun;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Puts rows into every table of an archive, and makes followers whose clock a test can put forward. */
final class FollowedLab {
    static final Instant OLD = Records.TIME;

    final Archive archive;
    private volatile Duration ahead = Duration.ZERO;

    FollowedLab(Archive archive) {
        this.archive = archive;
    }

    IcebergTables follower() {
        return follower(archive, IcebergSettings.IN_ARCHIVE);
    }

    IcebergTables follower(Archive of, IcebergSettings settings) {
        return new IcebergTables(of, settings, new Clock() {
            @Override
            public Instant instant() {
                return Instant.now().plus(ahead);
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                throw new UnsupportedOperationException();
            }
        });
    }

    static void follow(IcebergTables tables) {
        tables.follow(() -> false);
    }

    void pass(Duration time) {
        ahead = ahead.plus(time);
    }

    /** Whole runs, whose events share their files. */
    void runs(Instant time, String... runIds) {
        Records.store(
                archive,
                Topic.EVENTS,
                List.of(runIds).stream()
                        .flatMap(runId -> events(runId, time).stream())
                        .toArray(byte[][]::new));
        for (String runId : runIds) {
            summaries(runId, 9, time, 0, 1, 2);
            alert("alert-" + runId, 1, AlertState.OPEN, time);
        }
    }

    void launch(String runId, long seq) {
        Records.store(archive, Topic.EVENTS, event(runId, seq, Instant.now(), Records.launch(1000)));
    }

    void progress(String runId, long version, Instant time) {
        Records.store(
                archive,
                Topic.SUMMARIES,
                Codec.summaries().encode(new Summary(runId, version, 0, 1, time, Records.run(Outcome.RUNNING))));
    }

    /** Some of the three parts of a version: tests, timings and the run. */
    void summaries(String runId, long version, Instant time, int... parts) {
        TimingSummary timing = new TimingSummary();
        timing.setSource(TimingSource.LAUNCH);
        timing.setName("axpy");
        timing.setUnit("ns");
        timing.setMedian(50.5 + version);
        timing.setRerunMedians(List.of(1.5, 2.5));
        List<Object> payloads = List.of(
                Records.tests("a", "in version " + version),
                new TimingSummaries(List.of(timing)),
                Records.run(Outcome.FAILED));
        for (int part : parts) {
            Records.store(
                    archive,
                    Topic.SUMMARIES,
                    Codec.summaries().encode(new Summary(runId, version, part, 3, time, payloads.get(part))));
        }
    }

    void alert(String id, int version, AlertState state, Instant time) {
        Records.store(
                archive, Topic.ALERTS, Records.judgement("bad", 9, time, Records.alert(id, version, state, "a", "b")));
    }

    void remove(String runId) {
        amend(runId, new RunInfo(), true);
    }

    void relabel(String runId, String device) {
        RunInfo labels = new RunInfo();
        labels.setDevice(device);
        amend(runId, labels, false);
    }

    private void amend(String runId, RunInfo labels, boolean removed) {
        AmendedRun run = new AmendedRun(runId, Lane.of(new RunInfo()), labels, removed);
        if (!archive.amendments().append(archive.amendments().latest() + 1, List.of(run))) {
            throw new AssertionError("lost a race");
        }
    }

    private static List<byte[]> events(String runId, Instant time) {
        Measurement measurement = new Measurement();
        measurement.setName("build");
        measurement.setUnit("ns");
        measurement.setValue(0.25);
        return List.of(
                event(runId, 0, time, Records.launch(1000)),
                event(runId, 1, time, Records.launch(2000)),
                event(runId, 2, time, measurement),
                event(runId, 3, time, Payloads.verdict("a", null, 1, Status.FAIL)));
    }
}
