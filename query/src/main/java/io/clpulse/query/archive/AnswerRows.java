package io.clpulse.query.archive;

import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.SeriesName;
import io.clpulse.storage.Row;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the parts that several answers have in common. */
final class AnswerRows {
    private AnswerRows() {}

    static List<Number> numbers(Row row, String column) {
        return row.list(column).stream().map(Number.class::cast).toList();
    }

    static List<Integer> integers(Row row, String column) {
        return numbers(row, column).stream().map(Number::intValue).toList();
    }

    static List<String> texts(Row row, String column) {
        return row.list(column).stream().map(String.class::cast).toList();
    }

    static Map<String, Long> counts(Row row, String column) {
        return map(row, column, value -> ((Number) value).longValue());
    }

    static <T> Map<String, T> map(Row row, String column, Function<Object, T> convert) {
        Map<String, T> values = new TreeMap<>();
        if (row.get(column) instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> values.put(key.toString(), convert.apply(value)));
        }
        return values;
    }

    static RunLabel label(Row row, String prefix) {
        return new RunLabel(
                row.text(prefix + "_run_id"),
                row.numberOrNull(prefix + "_position"),
                row.textOrNull(prefix + "_revision"));
    }

    static @Nullable RunLabel labelOrNull(Row row, String prefix) {
        return row.get(prefix + "_run_id") == null ? null : label(row, prefix);
    }

    static SeriesName series(Row row) {
        return new SeriesName(
                row.textOrNull("test"),
                row.text("source"),
                row.text("name"),
                row.textOrNull("global_size"),
                row.textOrNull("local_size"),
                row.numberOrNull("size_bytes"));
    }
}
