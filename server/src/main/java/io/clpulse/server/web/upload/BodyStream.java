package io.clpulse.server.web.upload;

import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A request's body for a blocking reader. It asks the connection for a piece only as one is used up, so a reader
 * that falls behind slows the sender down instead of filling memory.
 */
final class BodyStream extends InputStream {
    private static final int PIECES_AHEAD = 16;
    private static final Buffer END = Buffer.buffer();

    private final HttpServerRequest request;
    private final Context eventLoop;
    private final ServerLimits limits;
    private final BlockingQueue<Buffer> pieces = new LinkedBlockingQueue<>();
    private volatile @Nullable Refusal cut;
    private volatile boolean discarding;
    private volatile Duration silence = Duration.ZERO;
    private Runnable onQuiet = () -> {};
    private long receivedBytes;
    private Buffer piece = Buffer.buffer();
    private int position;

    /** Call on the request's event loop. */
    BodyStream(HttpServerRequest request, Context eventLoop, ServerLimits limits) {
        this.request = request;
        this.eventLoop = eventLoop;
        this.limits = limits;
        request.pause()
                .handler(this::receive)
                .endHandler(end -> pieces.add(END))
                .exceptionHandler(failure -> cut(Refusal.badRequest("the connection ended before the body did")))
                .fetch(PIECES_AHEAD);
    }

    static Refusal tooLarge(ServerLimits limits) {
        return new Refusal(
                413, "the body is over the limit of %d bytes; compress or split it".formatted(limits.uploadBytes()));
    }

    /** Ends the stream after what has arrived, as if the log stopped there. */
    void cut(Refusal reason) {
        if (cut == null) {
            cut = reason;
            pieces.add(END);
        }
    }

    /** Runs the action on the reader's thread, for each second that it waits. */
    void whenQuiet(Runnable action) {
        onQuiet = action;
    }

    /** Whether the reader has been waiting for the sender that long. Any thread may ask. */
    boolean hasBeenSilentFor(Duration time) {
        return silence.compareTo(time) >= 0;
    }

    /** Why the reader met the end early, if it did. */
    Optional<Refusal> whyCut() {
        return Optional.ofNullable(cut);
    }

    @Override
    public int read() throws IOException {
        return fill() ? piece.getUnsignedByte(position++) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, piece.length() - position);
        piece.getBytes(position, position + count, into, offset);
        position += count;
        return count;
    }

    @Override
    public int available() {
        Buffer next = pieces.peek();
        return piece.length() - position + (next == null ? 0 : next.length());
    }

    /** Drops the rest, so that a client which sends everything before it reads gets to see the answer. */
    @Override
    public void close() {
        discarding = true;
        eventLoop.runOnContext(now -> {
            if (!request.isEnded()) {
                request.resume();
            }
        });
    }

    private void receive(Buffer received) {
        receivedBytes += received.length();
        if (receivedBytes > limits.uploadBytes()) {
            cut(tooLarge(limits));
        } else if (cut == null && !discarding) {
            pieces.add(received);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean fill() throws InterruptedIOException {
        while (piece != END && position == piece.length()) {
            piece = take();
            position = 0;
            eventLoop.runOnContext(now -> {
                if (!request.isEnded()) {
                    request.fetch(1);
                }
            });
        }
        return piece != END;
    }

    private Buffer take() throws InterruptedIOException {
        try {
            for (long waited = 0; waited < limits.uploadSilence().toSeconds(); waited++) {
                Buffer next = pieces.poll(1, TimeUnit.SECONDS);
                if (next != null) {
                    silence = Duration.ZERO;
                    return next;
                }
                silence = Duration.ofSeconds(waited + 1);
                onQuiet.run();
            }
            cut(new Refusal(
                    408,
                    "nothing arrived for %d s".formatted(limits.uploadSilence().toSeconds())));
            return END;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the upload was interrupted");
        }
    }
}
