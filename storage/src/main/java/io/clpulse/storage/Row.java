package io.clpulse.storage;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of an answer. A getter whose name does not end in OrNull refuses a null. */
public final class Row {
    private final Map<String, Integer> indexes;
    private final List<@Nullable Object> cells;

    Row(Map<String, Integer> indexes, List<@Nullable Object> cells) {
        this.indexes = indexes;
        this.cells = cells;
    }

    /** The cells as a {@link io.clpulse.schemas.Table} holds them: times are ISO 8601 text, and bytes Base64. */
    public List<@Nullable Object> cells() {
        return cells;
    }

    public @Nullable Object get(String column) {
        Integer index = indexes.get(column);
        if (index == null) {
            throw new IllegalArgumentException("no column %s among %s".formatted(column, indexes.keySet()));
        }
        return cells.get(index);
    }

    public String text(String column) {
        return (String) required(column);
    }

    public @Nullable String textOrNull(String column) {
        return (String) get(column);
    }

    public long number(String column) {
        return ((Number) required(column)).longValue();
    }

    public @Nullable Long numberOrNull(String column) {
        return get(column) == null ? null : number(column);
    }

    public double real(String column) {
        return ((Number) required(column)).doubleValue();
    }

    public @Nullable Double realOrNull(String column) {
        return get(column) == null ? null : real(column);
    }

    public boolean flag(String column) {
        return (Boolean) required(column);
    }

    public Instant instant(String column) {
        return Instant.parse(text(column));
    }

    public @Nullable Instant instantOrNull(String column) {
        return get(column) == null ? null : instant(column);
    }

    public byte[] bytes(String column) {
        return Base64.getDecoder().decode(text(column));
    }

    /** Empty for a null. */
    public List<?> list(String column) {
        return get(column) instanceof List<?> items ? items : List.of();
    }

    private Object required(String column) {
        return requireNonNull(get(column), () -> column + " is null");
    }
}
