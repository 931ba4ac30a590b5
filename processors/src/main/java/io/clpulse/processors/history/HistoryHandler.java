package io.clpulse.processors.history;

import io.clpulse.processors.history.AmendmentStore.AmendedLane;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.ArrayList;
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
 * a new owner sends the same records again. A run that was amended is never judged here again: see {@link AmendedLanes}.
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
    private final UnstoredJudgements backlog;
    private final AmendedLanes amended;

    /** The closing parts of summaries that came after their runs were amended, by offset, until each is seen to. */
    private final Map<Long, Summary> late = new HashMap<>();

    /** A cache. The backlog holds on to the lanes that cannot be loaded again yet. */
    private final Map<Lane, Cached> lanes = new HashMap<>();

    private long nextOffset;
    private long waitingSinceNs;
    private Duration resendAfter = FIRST_RESEND_AFTER;

    private record RunVersion(String runId, long version) {}

    private record Cached(SoftReference<LaneHistory> history, AmendedLane loadedUnder) {}

    public HistoryHandler(OwnedPartition partition, HistoryStore store, LongSupplier nanoTime, MeterRegistry metrics) {
        this.partition = partition;
        this.store = store;
        this.nanoTime = nanoTime;
        this.backlog = new UnstoredJudgements(store);
        this.amended = new AmendedLanes(partition, store.amendments(), backlog);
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
            late.entrySet().removeIf(summary -> settleLate(summary.getKey(), summary.getValue()));
            amended.replay(nextOffset);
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

    @Override
    public void close() {
        amended.close();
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
        if (isLeftToReplay(lane, offset, last)) {
            late.put(offset, last);
            backlog.add(new UnstoredJudgements.Entry(
                    last.getRunId(), last.getVersion(), assembly.firstOffset(), offset, lane.key(), null, List.of()));
            return;
        }
        LaneHistory history = historyOf(lane, offset);
        List<SpecificRecord> payloads = new ArrayList<>(judgings.record(() -> history.judge(whole.get())));
        if (amended.holdsAlertsBack(lane, last.getRunId(), last.getVersion(), offset)) {
            payloads.removeIf(Alert.class::isInstance);
        }
        List<byte[]> records = encode(offset, last, payloads);
        send(lane.key(), records);
        backlog.add(new UnstoredJudgements.Entry(
                last.getRunId(), last.getVersion(), assembly.firstOffset(), offset, lane.key(), history, records));
    }

    /** An amended run's summary has its old labels, and a run that a replay has judged would get conflicting alerts. */
    private boolean isLeftToReplay(Lane lane, long offset, Summary last) {
        return amended.isAmended(last.getRunId())
                || (offset < amended.replayedTo(lane) && store.isJudged(last.getRunId(), last.getVersion()));
    }

    /** Sees that the version gets a judgement, which its sender waits for. False when that must be tried again. */
    private boolean settleLate(long offset, Summary last) {
        if (store.isJudged(last.getRunId(), last.getVersion())) {
            return true;
        }
        if (amended.isRemoved(last.getRunId())) {
            Lane lane = Lane.of(((RunSummary) last.getPayload()).getInfo());
            send(lane.key(), encode(offset, last, List.of(AmendmentStore.judgementOfRemovedRun())));
            return true;
        }
        return amended.askForReplay(last.getRunId(), last.getVersion());
    }

    private LaneHistory historyOf(Lane lane, long offset) {
        AmendedLane state = amended.stateOf(lane);
        Cached cached = lanes.get(lane);
        boolean reload = cached == null || (!cached.loadedUnder().equals(state) && backlog.hasStored(lane.key()));
        LaneHistory history = cached == null || reload ? null : cached.history().get();
        if (history == null) {
            lanes.values().removeIf(other -> other.history().refersTo(null));
            HistoryStore.Place place = new HistoryStore.Place(
                    partition.topicId(), partition.partition(), Math.max(offset, amended.replayedTo(lane)));
            history = loads.record(() -> store.load(lane, place));
            lanes.put(lane, new Cached(new SoftReference<>(history), state));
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
