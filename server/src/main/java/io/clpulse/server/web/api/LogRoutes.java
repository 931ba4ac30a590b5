package io.clpulse.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.query.questions.LogPiece;
import io.clpulse.query.questions.Questions;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A run's raw output. */
final class LogRoutes {
    private static final int PIECES_PER_QUERY = 500;
    private static final int PASSAGE_BYTES = 256 << 10;
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*[A-Za-z]");

    private final Questions questions;

    /**
     * @param earlier the {@code before} that gives the text ahead of this; null at the start of the log
     * @param later the {@code after} that gives the text behind it; null at the end
     */
    private record Passage(
            String text, @Nullable Long earlier, @Nullable Long later) {}

    LogRoutes(Questions questions) {
        this.questions = questions;
    }

    Object passage(RoutingContext context) {
        Query query = Query.of(context, "before", "after", "find");
        String runId = context.pathParam("id");
        Long before = query.integer("before");
        Long after = query.integer("after");
        String find = query.text("find");
        if (before != null && (after != null || find != null)) {
            throw Refusal.badRequest("give before, or else after and find");
        }
        if (after == null && find == null) {
            List<LogPiece> pieces =
                    first(questions.logBefore(runId, requireNonNullElse(before, Long.MAX_VALUE), PIECES_PER_QUERY));
            Collections.reverse(pieces);
            return passage(runId, pieces);
        }
        long start = requireNonNullElse(after, -1L);
        return passage(
                runId,
                first(questions.logAfter(
                        runId, find == null ? start : seqBefore(runId, find, start), PIECES_PER_QUERY)));
    }

    private Passage passage(String runId, List<LogPiece> pieces) {
        if (pieces.isEmpty()) {
            return new Passage("", null, null);
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        pieces.forEach(piece -> text.writeBytes(piece.text()));
        long first = pieces.get(0).seq();
        long last = pieces.get(pieces.size() - 1).seq();
        return new Passage(
                text.toString(UTF_8),
                questions.logBefore(runId, first, 1).isEmpty() ? null : first,
                questions.logAfter(runId, last, 1).isEmpty() ? null : last);
    }

    /** As many as make a passage, and at least two, since what was found may lie across them. */
    private static List<LogPiece> first(List<LogPiece> pieces) {
        List<LogPiece> first = new ArrayList<>();
        for (int bytes = 0; first.size() < pieces.size() && (bytes < PASSAGE_BYTES || first.size() < 2); ) {
            LogPiece piece = pieces.get(first.size());
            first.add(piece);
            bytes += piece.text().length;
        }
        return first;
    }

    /** Just before the piece in which the text next begins, in any letter case; past the end if it does not. */
    private long seqBefore(String runId, String find, long after) {
        String wanted = find.strip().toLowerCase(Locale.ROOT);
        String carried = "";
        long previous = after;
        for (List<LogPiece> pieces = questions.logAfter(runId, previous, PIECES_PER_QUERY);
                !pieces.isEmpty();
                pieces = questions.logAfter(runId, previous, PIECES_PER_QUERY)) {
            for (LogPiece piece : pieces) {
                String text = carried
                        + COLOUR.matcher(new String(piece.text(), UTF_8))
                                .replaceAll("")
                                .toLowerCase(Locale.ROOT);
                int at = text.indexOf(wanted);
                if (at >= 0) {
                    return (at < carried.length() ? previous : piece.seq()) - 1;
                }
                carried = text.substring(Math.max(0, text.length() - wanted.length() + 1));
                previous = piece.seq();
            }
        }
        return Long.MAX_VALUE;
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
