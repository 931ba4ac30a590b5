package io.clpulse.server.web.http;

import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of a list that a client asked for. */
public record Paging(int limit, int offset) {
    /** Some of a list. The next offset is null on the last page. */
    public record Page<T>(List<T> items, @Nullable Long nextOffset) {
        public <R> Page<R> map(Function<T, R> mapper) {
            return new Page<>(items.stream().map(mapper).toList(), nextOffset);
        }
    }

    /** Some of a list, and how long the whole is. */
    public record Counted<T>(List<T> items, @Nullable Long nextOffset, long total) {}

    /** The page, from the items of its {@link #slice()}. */
    public <T> Counted<T> counted(Found<T> found) {
        Page<T> page = of(found.listed());
        return new Counted<>(page.items(), page.nextOffset(), found.total());
    }

    /** How many rows to read: one more than the page holds tells whether another page follows. */
    public int rowsToRead() {
        return limit + 1;
    }

    /** The page, from {@link #rowsToRead()} rows that start at the offset. */
    public <T> Page<T> of(List<T> rows) {
        return rows.size() > limit ? new Page<>(rows.subList(0, limit), (long) offset + limit) : new Page<>(rows, null);
    }

    /** How many rows to read of a ranking, which is held in memory from its top. */
    public int rowsFromStart() {
        if ((long) offset + limit > ServerLimits.RANKED_ROWS) {
            throw Refusal.badRequest(
                    "this list ends after " + ServerLimits.RANKED_ROWS + " items; narrow it with a filter");
        }
        return offset + rowsToRead();
    }

    /** The page, from {@link #rowsFromStart()} rows. */
    public <T> Page<T> cut(List<T> all) {
        return of(all.subList(Math.min(offset, all.size()), all.size()));
    }

    /** The {@link #rowsToRead()} rows that start at the offset. */
    public Slice slice() {
        return new Slice(rowsToRead(), offset);
    }

    /** The page, from the rows of its {@link #slice()}. */
    public Page<Map<String, @Nullable Object>> of(Table rows) {
        return of(rows.objects());
    }
}
