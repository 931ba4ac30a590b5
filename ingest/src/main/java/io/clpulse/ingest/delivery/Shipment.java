package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolBatch;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunFinished;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One spool on its way to a destination. It moves from sending to acknowledged when the run's last event is, and from
 * there to safe, which removes the spool. A failure takes it back to the last acknowledgement, and a rewind to the start.
 */
final class Shipment {
    /** After so long a silence the run may have been judged lost, and is summarised again only from its first event. */
    static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

    private static final Logger LOG = LoggerFactory.getLogger(Shipment.class);
    private static final int MOST_BATCHES_IN_FLIGHT = 8;

    private final Spool spool;
    private final Destination destination;
    private final Clock clock;
    private final Codec<Event> codec;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private Mark sent = Mark.START;
    private Mark acknowledged = Mark.START;
    private long acknowledgedAtMs;

    Shipment(Spool spool, Destination destination, Codec<Event> codec, Clock clock) {
        this.spool = spool;
        this.destination = destination;
        this.codec = codec;
        this.clock = clock;
    }

    /** Sends what it can, and returns whether it sent anything. */
    boolean advance() throws IOException {
        collectAcknowledgements();
        if (sent.endsRun() || inFlight.size() >= MOST_BATCHES_IN_FLIGHT) {
            return false;
        }
        if (sendNextBatch()) {
            return true;
        }
        // The writer may have added its last events between the read above and its exit.
        return !spool.hasWriter() && (sendNextBatch() || endAbandonedRun());
    }

    boolean isAcknowledged() {
        return acknowledged.endsRun();
    }

    boolean isSafe() {
        Event last = acknowledged.last();
        return last != null && isAcknowledged() && destination.isSafe(spool.runId(), last.getSeq());
    }

    /** Whether the destination has yet to answer something that was sent. */
    boolean isWaiting() {
        return !inFlight.isEmpty();
    }

    void rewind() {
        inFlight.clear();
        sent = Mark.START;
        acknowledged = Mark.START;
    }

    void removeSpool() throws IOException {
        long unreadable = Files.size(spool.file()) - sent.position();
        if (unreadable == 0) {
            spool.delete();
        } else {
            LOG.warn("The last {} bytes of a spool are damaged; it is kept as {}", unreadable, spool.setAside());
        }
    }

    private void collectAcknowledgements() {
        while (!inFlight.isEmpty() && inFlight.element().answer().isDone()) {
            InFlight batch = inFlight.remove();
            if (batch.answer().isCompletedExceptionally()) {
                inFlight.clear();
                sent = acknowledged;
            }
            batch.answer().join();
            boolean fellSilent =
                    acknowledged.last() != null && clock.millis() - acknowledgedAtMs > LONGEST_SILENCE.toMillis();
            acknowledged = batch.end();
            acknowledgedAtMs = clock.millis();
            if (fellSilent) {
                rewind();
            }
        }
    }

    private boolean sendNextBatch() throws IOException {
        if (Files.size(spool.file()) <= sent.position()) {
            return false;
        }
        SpoolBatch batch = SpoolBatch.read(spool, sent.position());
        List<byte[]> events = batch.events();
        if (events.isEmpty()) {
            return false;
        }
        try {
            send(events, new Mark(batch.end(), codec.decode(events.get(events.size() - 1))));
        } catch (UndecodableException e) {
            LOG.warn("A spool cannot be read ({}); it is kept as {}", e.getMessage(), spool.setAside());
        }
        return true;
    }

    /** The ending depends on the spool alone, so everyone who sends this spool sends the same one. */
    private boolean endAbandonedRun() throws IOException {
        Event last = sent.last();
        if (last == null) {
            removeSpool();
            return false;
        }
        Event ending = new Event(spool.runId(), last.getSeq() + 1, last.getTime(), new RunFinished(Ending.LOST));
        send(List.of(codec.encode(ending)), new Mark(sent.position(), ending));
        return true;
    }

    private void send(List<byte[]> events, Mark end) {
        inFlight.add(new InFlight(destination.send(spool.runId(), events), end));
        sent = end;
    }

    /** A position in the spool, and the event before it. */
    private record Mark(long position, @Nullable Event last) {
        static final Mark START = new Mark(0, null);

        boolean endsRun() {
            return last != null && last.getPayload() instanceof RunFinished;
        }
    }

    private record InFlight(CompletableFuture<Void> answer, Mark end) {}
}
