package io.clpulse.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.query.questions.LogPiece;
import io.clpulse.query.questions.Questions;
import io.clpulse.server.web.http.Query;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A run's raw output. */
final class LogRoutes {
    private static final int PIECES_PER_QUERY = 500;
    private static final int TAIL_BYTES = 256 << 10;

    private final Questions questions;

    /** @param earlier the {@code before} that gives the text ahead of this; null at the start of the log */
    private record Tail(String text, @Nullable Long earlier) {}

    LogRoutes(Questions questions) {
        this.questions = questions;
    }

    Object tail(RoutingContext context) {
        Long before = Query.of(context, "before").integer("before");
        List<LogPiece> newestFirst = questions.logBefore(
                context.pathParam("id"), requireNonNullElse(before, Long.MAX_VALUE), PIECES_PER_QUERY);
        Deque<byte[]> texts = new ArrayDeque<>();
        for (int bytes = 0; bytes < TAIL_BYTES && texts.size() < Math.min(newestFirst.size(), PIECES_PER_QUERY - 1); ) {
            texts.push(newestFirst.get(texts.size()).text());
            bytes += texts.element().length;
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        texts.forEach(text::writeBytes);
        return new Tail(
                text.toString(UTF_8),
                texts.size() < newestFirst.size()
                        ? newestFirst.get(texts.size() - 1).seq()
                        : null);
    }

    Download.Body whole(RoutingContext context) {
        Query.of(context);
        Deque<LogPiece> pieces = new ArrayDeque<>();
        AtomicLong sentSeq = new AtomicLong(-1);
        return new Download.Body(Download.TEXT, null, () -> {
            if (pieces.isEmpty()) {
                pieces.addAll(questions.logAfter(context.pathParam("id"), sentSeq.get(), PIECES_PER_QUERY));
            }
            return Optional.ofNullable(pieces.poll()).map(piece -> {
                sentSeq.set(piece.seq());
                return Buffer.buffer(piece.text());
            });
        });
    }
}
