package io.clpulse.query.questions;

import io.clpulse.storage.Row;
import java.util.List;

/** Reads a row's list columns. */
final class Lists {
    private Lists() {}

    static List<Number> numbers(Row row, String column) {
        return row.list(column).stream().map(Number.class::cast).toList();
    }

    static List<Integer> integers(Row row, String column) {
        return numbers(row, column).stream().map(Number::intValue).toList();
    }

    static List<String> texts(Row row, String column) {
        return row.list(column).stream().map(String.class::cast).toList();
    }
}
