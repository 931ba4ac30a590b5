package io.clpulse.ingest.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A body with a time-out on each read, which tells a dead link from a long answer. Java's own waits for ever. */
final class ArrivingBody extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
    private final Duration silence;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Queue<ByteBuffer> unread = new ArrayDeque<>();
    private Arrival latest = new Arrival(List.of(), false, null);

    private record Arrival(
            List<ByteBuffer> buffers,
            boolean last,
            @Nullable Throwable failure) {}

    ArrivingBody(Duration silence) {
        this.silence = silence;
    }

    @Override
    public CompletionStage<InputStream> getBody() {
        return subscription.thenApply(started -> this);
    }

    @Override
    public void onSubscribe(Flow.Subscription started) {
        started.request(1);
        subscription.complete(started);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        arrivals.add(new Arrival(buffers, false, null));
    }

    @Override
    public void onError(Throwable failure) {
        arrivals.add(new Arrival(List.of(), true, failure));
        subscription.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        arrivals.add(new Arrival(List.of(), true, null));
    }

    @Override
    public int read() throws IOException {
        ByteBuffer buffer = next();
        return buffer == null ? -1 : Byte.toUnsignedInt(buffer.get());
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        ByteBuffer buffer = next();
        if (buffer == null) {
            return -1;
        }
        int taken = Math.min(length, buffer.remaining());
        buffer.get(target, offset, taken);
        return taken;
    }

    /** A body that was read to its end leaves its connection for the next request. */
    @Override
    public void close() {
        if (!latest.last()) {
            subscription.join().cancel();
        }
    }

    private @Nullable ByteBuffer next() throws IOException {
        while (true) {
            ByteBuffer first = unread.peek();
            if (first != null && first.hasRemaining()) {
                return first;
            } else if (first != null) {
                unread.remove();
            } else if (latest.failure() != null) {
                throw new IOException("its answer broke off");
            } else if (latest.last()) {
                return null;
            } else {
                latest = await();
                unread.addAll(latest.buffers());
                subscription.join().request(1);
            }
        }
    }

    private Arrival await() throws IOException {
        try {
            Arrival arrival = arrivals.poll(silence.toMillis(), MILLISECONDS);
            if (arrival == null) {
                throw new HttpTimeoutException("it sent nothing for " + silence.toSeconds() + " s");
            }
            return arrival;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }
}
