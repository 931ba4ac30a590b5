package io.clpulse.server.web.live;

import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.server.web.http.Connections;
import io.clpulse.server.web.http.ServerLimits;
import io.micrometer.core.instrument.Counter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's stream. It is either served from the recent batches or catching up from Kafka, and it is dropped when
 * it leaves what it was sent unread until its next batch has left memory. Its state belongs to its event loop.
 */
final class Subscriber {
    /** What all streams share. */
    record Feed(KafkaAccess kafka, RecentBatches recent, Executor catchUps, ServerLimits limits, Counter drops) {}

    private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);

    private static final int MOST_UNSENT_BYTES = 128 << 10;

    /** A client that is slower than the events never catches up, so it takes turns with the others. */
    private static final Duration CATCH_UP_TURN = Duration.ofSeconds(5);

    private final Feed feed;
    private final Filter filter;
    private final HttpServerRequest request;
    private final Context eventLoop;
    private final Set<MessageType> endsSeen = EnumSet.noneOf(MessageType.class);
    private Cursor cursor;
    private boolean catchingUp;
    private boolean awaitingRunStart;
    private long unsentBytes;
    private long unsentSinceNs;

    Subscriber(Feed feed, Filter filter, HttpServerRequest request, Context eventLoop) {
        this.feed = feed;
        this.filter = filter;
        this.request = request;
        this.eventLoop = eventLoop;
        this.cursor = feed.recent().head().cursor();
    }

    Filter filter() {
        return filter;
    }

    void startNow() {
        startAt(cursor);
    }

    void startAt(Cursor start) {
        cursor = start;
        open();
        keepAlive();
        pump();
    }

    void startAtRun(String runId) {
        open();
        awaitingRunStart = true;
        catchUp(reader -> reader.startOf(runId));
    }

    /** Writes what is new, as far as the connection takes it. */
    void pump() {
        while (isOpen() && !catchingUp) {
            Cursor from = cursor;
            Optional<MessageBatch> next = feed.recent().after(from, filter);
            boolean stalled = unsentBytes > MOST_UNSENT_BYTES;
            if (next.isEmpty() && stalled) {
                drop();
            } else if (next.isEmpty()) {
                catchUp(reader -> from);
            } else if (!stalled && !next.get().to().equals(from)) {
                write(next.get());
                continue;
            }
            return;
        }
    }

    /** An id without data moves the client's place past the events that it filters out. */
    void keepAlive() {
        if (!isOpen()) {
            return;
        }
        if (unsentBytes == 0) {
            send(Buffer.buffer(awaitingRunStart ? ":\n\n" : "id: " + cursor.id() + "\n\n"));
        } else if (System.nanoTime() - unsentSinceNs > feed.limits().stall().toNanos()) {
            drop();
        }
    }

    void end() {
        if (isOpen() && unsentBytes > 0) {
            Connections.cut(request.connection());
        } else if (isOpen()) {
            request.response().end();
        }
    }

    private void open() {
        request.response()
                .setChunked(true)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream; charset=utf-8")
                .putHeader("X-Accel-Buffering", "no")
                .write("retry: 1000\n\n");
    }

    private boolean isOpen() {
        return !request.response().closed() && !request.response().ended();
    }

    private void drop() {
        feed.drops().increment();
        catchingUp = true;
        Connections.cut(request.connection());
    }

    private Future<Void> write(MessageBatch batch) {
        for (Message message : batch.messages()) {
            if (message.runId().equals(filter.runId())) {
                noteOwnRun(message, batch.from());
            }
        }
        cursor = batch.to();
        Buffer text = batch.textFor(filter);
        Future<Void> written = text.length() == 0 ? Future.succeededFuture() : send(text);
        if (endsSeen.containsAll(List.of(MessageType.FINISHED, MessageType.RUN, MessageType.JUDGED))) {
            request.response().end();
        }
        return written;
    }

    private void noteOwnRun(Message message, Cursor before) {
        if (awaitingRunStart && message.type() != MessageType.STARTED) {
            sendMissingStart(before);
        }
        awaitingRunStart = false;
        if (message.type() != MessageType.RUN || message.finalSummary()) {
            endsSeen.add(message.type());
        }
    }

    private void sendMissingStart(Cursor at) {
        Buffer text = Buffer.buffer();
        Message.writeGap(text, at, "Kafka no longer holds the start of this run; the archive does");
        send(text);
    }

    private Future<Void> send(Buffer text) {
        int length = text.length();
        if (unsentBytes == 0) {
            unsentSinceNs = System.nanoTime();
        }
        unsentBytes += length;
        return request.response().write(text).andThen(sent -> {
            boolean wasStalled = unsentBytes > MOST_UNSENT_BYTES;
            unsentBytes -= length;
            unsentSinceNs = System.nanoTime();
            if (wasStalled) {
                eventLoop.runOnContext(now -> pump());
            }
        });
    }

    private void catchUp(Function<CatchUp, Cursor> start) {
        catchingUp = true;
        feed.catchUps().execute(() -> {
            try (Consumer<byte[], byte[]> consumer = feed.kafka().newFollower()) {
                long endOfTurnNs = System.nanoTime() + CATCH_UP_TURN.toNanos();
                CatchUp reader = new CatchUp(
                        consumer,
                        feed.recent(),
                        filter,
                        batch -> handOver(batch) && System.nanoTime() - endOfTurnNs < 0);
                Cursor from = start.apply(reader);
                boolean caughtUp = handOver(MessageBatch.empty(from)) && reader.readFrom(from);
                eventLoop.runOnContext(now -> endTurn(caughtUp));
            } catch (RuntimeException e) {
                LOG.warn("A stream could not catch up; its client will resume", e);
                Connections.cut(request.connection());
            }
        });
    }

    private void endTurn(boolean caughtUp) {
        if (caughtUp && awaitingRunStart && isOpen()) {
            awaitingRunStart = false;
            sendMissingStart(cursor);
        }
        catchingUp = false;
        pump();
    }

    /** Called on a catch-up thread. The wait is bounded, since a stalled stream is dropped. */
    private boolean handOver(MessageBatch batch) {
        CompletableFuture<Boolean> taken = new CompletableFuture<>();
        eventLoop.runOnContext(now -> {
            if (isOpen()) {
                write(batch).onComplete(written -> taken.complete(written.succeeded()));
            } else {
                taken.complete(false);
            }
        });
        return taken.join();
    }
}
