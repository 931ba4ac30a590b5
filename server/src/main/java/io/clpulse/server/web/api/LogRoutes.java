package io.clpulse.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.server.web.http.Query;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A run's raw output, which the archive holds as gzip members. */
final class LogRoutes {
    private static final Sql PIECES = Sql.load(LogRoutes.class, "log.sql");
    private static final int PIECES_PER_QUERY = 500;
    private static final int TAIL_BYTES = 256 << 10;

    /** Far above what an executor writes. */
    private static final int LARGEST_PIECE_BYTES = 8 << 20;

    private final Database database;

    static final class Piece {
        private final long seq;
        private final byte[] gzip;

        private Piece(Row row) {
            this.seq = row.number("seq");
            this.gzip = row.bytes("gzip");
        }

        long seq() {
            return seq;
        }

        byte[] text() {
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(gzip))) {
                byte[] text = in.readNBytes(LARGEST_PIECE_BYTES);
                if (in.read() >= 0) {
                    throw new IOException("piece %d of the log is over %d bytes".formatted(seq, LARGEST_PIECE_BYTES));
                }
                return text;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** @param earlier the {@code before} that gives the text ahead of this; null at the start of the log */
    private record Tail(String text, @Nullable Long earlier) {}

    LogRoutes(Database database) {
        this.database = database;
    }

    Object tail(RoutingContext context) {
        Long before = Query.of(context, "before").integer("before");
        List<Piece> newestFirst = pieces(context.pathParam("id"), -1, requireNonNullElse(before, Long.MAX_VALUE), true);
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

    /** The next pieces, oldest first. */
    List<Piece> after(String runId, long seq) {
        return pieces(runId, seq, Long.MAX_VALUE, false);
    }

    private List<Piece> pieces(String runId, long after, long before, boolean newestFirst) {
        return database.list(PIECES, Piece::new, runId, after, before, newestFirst, PIECES_PER_QUERY);
    }
}
