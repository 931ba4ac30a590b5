package io.clpulse.processors.history;

import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Judges the runs on one partition of the summaries topic, each against earlier offsets only. It commits no offset
 * past a run that the store lacks, so the store and the topic's tail together always give a lane's whole history, and
 * a replay sends the same records again.
 */
public final class HistoryHandler implements PartitionHandler {
    /** The sender of a summary died between its parts. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    /** The alerts topic may have lost what the store has not taken for this long. */
    private static final Duration FIRST_RESEND_AFTER = Duration.ofSeconds(30);

    private final OwnedPartition partition;
    private final HistoryStore store;
    private final LongSupplier nanoTime;
    private final Timer loads;
    private final Timer judgings;
    private final Counter undecodable;
    private final Counter partial;
    private final Codec<Summary> summaries = Codec.summaries();
    private final Codec<Judgement> judgements = Codec.judgements();
    private final Map<RunVersion, Assembly> assemblies = new HashMap<>();
    private final Backlog backlog;

    /** A cache. The backlog holds on to the lanes that cannot be loaded again yet. */
    private final Map<Lane, SoftReference<LaneHistory>> lanes = new HashMap<>();

    private long nextOffset;
    private long waitingSinceNs;
    private Duration resendAfter = FIRST_RESEND_AFTER;

    private record RunVersion(String runId, long version) {}

    public HistoryHandler(OwnedPartition partition, HistoryStore store, LongSupplier nanoTime, MeterRegistry metrics) {
        this.partition = partition;
        this.store = store;
        this.nanoTime = nanoTime;
        this.backlog = new Backlog(store);
        this.nextOffset = partition.committedOffset();
        this.waitingSinceNs = nanoTime.getAsLong();
        this.loads = metrics.timer("clpulse.history.loads");
        this.judgings = metrics.timer("clpulse.history.judgements");
        this.undecodable = metrics.counter("clpulse.history.dropped", "reason", "undecodable");
        this.partial = metrics.counter("clpulse.history.dropped", "reason", "missing_part");
    }

    @Override
    public long nextOffset() {
        return nextOffset;
    }

    @Override
    public void handle(long offset, byte @Nullable [] value) {
        try {
            handle(offset, summaries.decode(value));
        } catch (UndecodableException e) {
            undecodable.increment();
        }
        nextOffset = offset + 1;
    }

    @Override
    public void tick(boolean caughtUp) {
        long nowNs = nanoTime.getAsLong();
        if (caughtUp) {
            assemblies.values().removeIf(assembly -> nowNs - assembly.heardAtNs() > ABANDONED_AFTER.toNanos());
        }
        if (backlog.advance() || backlog.isEmpty()) {
            waitingSinceNs = nowNs;
            resendAfter = FIRST_RESEND_AFTER;
        } else if (nowNs - waitingSinceNs > resendAfter.toNanos()) {
            waitingSinceNs = nowNs;
            resendAfter = resendAfter.multipliedBy(2);
            backlog.unstored().forEach(entry -> send(entry.laneKey(), entry.records()));
        }
    }

    @Override
    public long replayOffset() {
        backlog.advance();
        return backlog.replayOffset(
                assemblies.values().stream().mapToLong(Assembly::firstOffset).reduce(nextOffset, Math::min));
    }

    private void handle(long offset, Summary part) {
        RunVersion version = new RunVersion(part.getRunId(), part.getVersion());
        if (!(part.getPayload() instanceof RunSummary run)) {
            assemblies.computeIfAbsent(version, absent -> new Assembly(offset)).add(part, nanoTime.getAsLong());
        } else if (run.getEnding() == null) {
            // Loading now, while the run is open, takes no time from whoever waits for its judgement.
            historyOf(Lane.of(run.getInfo()), offset);
        } else {
            Assembly assembly = assemblies.remove(version);
            assemblies
                    .keySet()
                    .removeIf(old -> old.runId().equals(version.runId()) && old.version() < version.version());
            judge(offset, part, run, assembly == null ? new Assembly(offset) : assembly);
        }
    }

    private void judge(long offset, Summary last, RunSummary run, Assembly assembly) {
        Lane lane = Lane.of(run.getInfo());
        Optional<FinishedRun> whole = assembly.close(last, run);
        if (whole.isEmpty()) {
            partial.increment();
            if (!backlog.wasJudged(last.getRunId(), last.getVersion())) {
                send(lane.key(), encode(offset, last, List.of(Findings.ofPartialSummary())));
            }
            return;
        }
        LaneHistory history = historyOf(lane, offset);
        List<byte[]> records = encode(offset, last, judgings.record(() -> history.judge(whole.get())));
        send(lane.key(), records);
        backlog.add(new Backlog.Entry(
                last.getRunId(), last.getVersion(), assembly.firstOffset(), offset, lane.key(), history, records));
    }

    private LaneHistory historyOf(Lane lane, long offset) {
        SoftReference<LaneHistory> cached = lanes.get(lane);
        LaneHistory history = cached == null ? null : cached.get();
        if (history == null) {
            lanes.values().removeIf(reference -> reference.refersTo(null));
            HistoryStore.Place place = new HistoryStore.Place(partition.topicId(), partition.partition(), offset);
            history = loads.record(() -> store.load(lane, place));
            lanes.put(lane, new SoftReference<>(history));
        }
        return history;
    }

    private List<byte[]> encode(long offset, Summary last, List<SpecificRecord> payloads) {
        return payloads.stream()
                .map(payload -> judgements.encode(new Judgement(
                        last.getRunId(),
                        last.getVersion(),
                        partition.topicId(),
                        partition.partition(),
                        offset,
                        last.getTime(),
                        payload)))
                .toList();
    }

    private void send(String laneKey, List<byte[]> records) {
        records.forEach(record -> partition.outbox().send(Topic.ALERTS, laneKey, record));
    }
}
