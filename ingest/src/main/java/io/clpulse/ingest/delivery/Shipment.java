package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.ProcessLock;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolBatch;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.Unread;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One spool on its way to a destination. It moves from sending to acknowledged when the run's last event is, and from
 * there to safe. A failure takes it back to the last acknowledgement. It goes back to the start only on a sign that
 * the destination has lost some of it, and never because that is slow.
 */
final class Shipment {
    /** After so long a silence the run may have been judged lost, and is summarised again only from its first event. */
    static final Duration LONGEST_SILENCE = Duration.ofSeconds(25);
    /** The first wait before it asks whether the run is lost. It doubles with each yes, in case the run never fits. */
    static final Duration FIRST_PATIENCE = Duration.ofSeconds(10);

    static final Duration INQUIRY_INTERVAL = Duration.ofSeconds(5);
    static final int MOST_BATCHES_IN_FLIGHT = 4;

    private static final Logger LOG = LoggerFactory.getLogger(Shipment.class);

    private static final Duration LONGEST_QUESTION_INTERVAL = Duration.ofSeconds(1);
    private static final int WAIT_PER_QUESTION_INTERVAL = 20;

    private final Spool spool;
    private final ProcessLock claim;
    private final Runnable onResend;
    private final Destination destination;
    private final Clock clock;
    private final Codec<Event> codec;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private Mark sent = Mark.START;
    private Mark acknowledged = Mark.START;
    /** The last event before the first long silence, at or after which the run may have been ended as lost. */
    private @Nullable Event beforeSilence;

    private long inquiredAtMs;
    private long acknowledgedAtMs;
    private long askedAtMs;
    private long patienceMs = FIRST_PATIENCE.toMillis();

    Shipment(
            Spool spool,
            ProcessLock claim,
            Destination destination,
            Codec<Event> codec,
            Clock clock,
            Runnable onResend) {
        this.claim = claim;
        this.onResend = onResend;
        this.spool = spool;
        this.destination = destination;
        this.codec = codec;
        this.clock = clock;
    }

    /** Takes the answers that have come, and returns whether there was one. Throws an answer that is a failure. */
    boolean collect() {
        boolean answered = false;
        while (!inFlight.isEmpty() && inFlight.element().answer().isDone()) {
            InFlight batch = inFlight.remove();
            if (batch.answer().isCompletedExceptionally()) {
                inFlight.clear();
                sent = acknowledged;
            }
            batch.answer().join();
            answered = true;
            // The earlier batch may have arrived as soon as it was sent, and this one only just now.
            if (beforeSilence == null && since(acknowledged.sentAtMs()) > LONGEST_SILENCE.toMillis()) {
                beforeSilence = acknowledged.last();
            }
            acknowledged = batch.end();
            acknowledgedAtMs = clock.millis();
            if (beforeSilence != null && !destination.seesJudgements()) {
                resend("nothing of it got through for " + LONGEST_SILENCE.toSeconds() + " s");
            }
        }
        return answered;
    }

    /** Sends the next batch if there is one, and returns whether another is ready. A trickle waits to fill a batch. */
    boolean send() throws IOException {
        if (sent.endsRun() || inFlight.size() >= MOST_BATCHES_IN_FLIGHT) {
            return false;
        }
        SpoolBatch batch = SpoolBatch.read(spool, sent.position());
        if (batch.events().isEmpty() && !spool.hasWriter()) {
            // The writer may have added its last events between the read above and its exit.
            batch = SpoolBatch.read(spool, sent.position());
            if (batch.events().isEmpty()) {
                endAbandonedRun();
            }
        }
        if (!batch.events().isEmpty()) {
            transmit(batch);
        }
        return batch.isFull();
    }

    boolean hasBegun() {
        return sent.last() != null;
    }

    /** Whether its run is over, and not yet sent whole. */
    boolean isBacklog() throws IOException {
        return !sent.endsRun() && spool.exists() && !spool.hasWriter();
    }

    /** The batches of a run that is sent whole, which the destination has yet to answer. */
    int lastBatchesInFlight() {
        return sent.endsRun() ? inFlight.size() : 0;
    }

    /** Whether the destination has yet to answer something that was sent. */
    boolean isWaiting() {
        return !inFlight.isEmpty();
    }

    boolean isAcknowledged() {
        return acknowledged.endsRun();
    }

    /** Asks the destination, less often the longer the answer has been no. */
    boolean isSafe() {
        Event last = acknowledged.last();
        if (last == null || !isAcknowledged()) {
            return false;
        }
        long waitedMs = since(acknowledgedAtMs);
        if (since(askedAtMs) < Math.min(waitedMs / WAIT_PER_QUESTION_INTERVAL, LONGEST_QUESTION_INTERVAL.toMillis())) {
            return false;
        }
        boolean safe = destination.isSafe(spool.runId(), last.getSeq());
        askedAtMs = safe ? 0 : clock.millis();
        return safe;
    }

    /** Asks now and then whether the destination has lost some of the run, and if so goes back to the start. */
    void inquire() {
        Event last = acknowledged.last();
        long waitedMs = since(acknowledgedAtMs);
        boolean overdue = isAcknowledged() && waitedMs > patienceMs;
        if (last == null || (beforeSilence == null && !overdue) || since(inquiredAtMs) < INQUIRY_INTERVAL.toMillis()) {
            return;
        }
        inquiredAtMs = clock.millis();
        String runId = spool.runId();
        if (beforeSilence != null && destination.isSafe(runId, beforeSilence.getSeq())) {
            // That judgement is of an earlier ending, unless the true one has been sent and judged as well.
            Event newest = Objects.requireNonNull(sent.last());
            if (!sent.endsRun() || !destination.isSafe(runId, newest.getSeq())) {
                resend("it was judged lost while nothing got through");
            }
        } else if (overdue && destination.hasLost(runId, last.getSeq(), Duration.ofMillis(waitedMs))) {
            patienceMs *= 2;
            resend("the pipeline has passed it without archiving it");
        }
    }

    void resend(String reason) {
        if (hasBegun()) {
            LOG.warn("Run {}: {}; sending it again", spool.runId(), reason);
            onResend.run();
        }
        inFlight.clear();
        sent = Mark.START;
        acknowledged = Mark.START;
        beforeSilence = null;
    }

    /** Leaves the spool to others. */
    void release() {
        try {
            claim.close();
        } catch (IOException e) {
            LOG.warn("Cannot let go of {}", spool.file(), e);
        }
    }

    void removeSpool() throws IOException {
        long unreadable = Files.size(spool.file()) - sent.position();
        if (unreadable == 0) {
            spool.delete();
        } else {
            LOG.warn("The last {} bytes of a spool are damaged; it is kept as {}", unreadable, spool.setAside());
        }
    }

    private void transmit(SpoolBatch batch) {
        List<byte[]> events = batch.events();
        try {
            transmit(
                    destination.isLocal() || spool.sendsEvidence() ? events : withheld(events),
                    batch.end(),
                    codec.decode(events.get(events.size() - 1)));
        } catch (UndecodableException e) {
            throw new InputException(e.getMessage() + ". Send it with the version of clpulse that wrote it", e);
        }
    }

    /** The one place where evidence is kept from leaving the machine. Each chunk keeps its seq and loses its bytes. */
    private List<byte[]> withheld(List<byte[]> values) throws UndecodableException {
        List<byte[]> harmless = new ArrayList<>(values.size());
        for (byte[] value : values) {
            Event event = codec.decode(value);
            if (event.getPayload() instanceof EvidenceChunk chunk && !chunk.getSendable()) {
                chunk.setGzip(null);
                harmless.add(rewritten(event));
            } else if (event.getPayload() instanceof Verdict verdict && withholdBuildLog(verdict)) {
                harmless.add(rewritten(event));
            } else {
                harmless.add(value);
            }
        }
        return harmless;
    }

    /** Of the event that was decoded last. What a later release has added may be neither dropped nor sent unread. */
    private byte[] rewritten(Event event) throws UndecodableException {
        Unread unread = codec.unread();
        if (unread != null) {
            throw UndecodableException.ofLaterRelease(unread.what() + " of evidence that must be withheld");
        }
        return codec.encode(event);
    }

    /** A worker's verdict quotes a failed build's log, which is evidence too, below the call and its error. */
    private static boolean withholdBuildLog(Verdict verdict) {
        String message = verdict.getMessage();
        if (message == null || !message.startsWith("clBuildProgram failed with ")) {
            return false;
        }
        verdict.setMessage(message.lines().findFirst().orElseThrow());
        return true;
    }

    /** The ending depends on the spool alone, so everyone who sends this spool sends the same one. */
    private void endAbandonedRun() throws IOException {
        Event last = sent.last();
        if (last == null) {
            removeSpool();
            return;
        }
        Event ending = new Event(spool.runId(), last.getSeq() + 1, last.getTime(), new RunFinished(Ending.LOST));
        transmit(List.of(codec.encode(ending)), sent.position(), ending);
    }

    private void transmit(List<byte[]> events, long endPosition, Event last) {
        Mark end = new Mark(endPosition, last, clock.millis());
        inFlight.add(new InFlight(destination.send(spool.runId(), events), end));
        sent = end;
    }

    /** On the wall clock, which goes on while a laptop sleeps. Setting that clock back counts as time passed. */
    private long since(long earlierMs) {
        return Math.abs(clock.millis() - earlierMs);
    }

    /** A position in the spool, the event before it, and when that was sent. */
    private record Mark(long position, @Nullable Event last, long sentAtMs) {
        static final Mark START = new Mark(0, null, 0);

        boolean endsRun() {
            return last != null && last.getPayload() instanceof RunFinished;
        }
    }

    private record InFlight(CompletableFuture<Void> answer, Mark end) {}
}
