package io.clpulse.cli.questions;

import io.clpulse.query.questions.SeriesName;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The named columns in which programs get one kind of answer. */
final class Columns<T> {
    private final List<String> names = new ArrayList<>();
    private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

    Columns<T> add(String name, Function<T, @Nullable Object> value) {
        names.add(name);
        values.add(value);
        return this;
    }

    /** A column from a part of the item that may be absent. */
    <P> Columns<T> add(String name, Function<T, @Nullable P> part, Function<P, @Nullable Object> value) {
        return add(name, item -> {
            P found = part.apply(item);
            return found == null ? null : value.apply(found);
        });
    }

    Columns<T> addSeries(Function<T, SeriesName> series) {
        return add("test", item -> series.apply(item).test())
                .add("source", item -> series.apply(item).source())
                .add("name", item -> series.apply(item).name())
                .add("global_size", item -> series.apply(item).globalSize())
                .add("local_size", item -> series.apply(item).localSize())
                .add("size_bytes", item -> series.apply(item).sizeBytes());
    }

    List<String> names() {
        return names;
    }

    List<@Nullable Object> cells(T item) {
        List<@Nullable Object> cells = new ArrayList<>(values.size());
        for (Function<T, @Nullable Object> value : values) {
            Object cell = value.apply(item);
            cells.add(
                    cell instanceof Enum<?> symbol
                            ? Names.of(symbol)
                            : cell instanceof Instant time ? time.toString() : cell);
        }
        return cells;
    }

    Table table(List<T> items) {
        return new Table(names, items.stream().map(this::cells).toList());
    }
}
