package io.clpulse.storage;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the rows of a query go. Once it has begun, the query cannot be tried again. */
final class Answer {
    private final Consumer<List<String>> header;
    private final Consumer<Row> action;
    private boolean begun;

    Answer(Consumer<List<String>> header, Consumer<Row> action) {
        this.header = header;
        this.action = action;
    }

    boolean hasBegun() {
        return begun;
    }

    /** The same, with the names of the columns and each row's cells also going to the copy. */
    Answer copiedTo(Consumer<List<?>> copy) {
        return new Answer(header.andThen(copy), action.andThen(row -> copy.accept(row.cells())));
    }

    void read(List<String> columns, Iterator<List<@Nullable Object>> rows) {
        Map<String, Integer> indexes = new LinkedHashMap<>();
        columns.forEach(name -> indexes.put(name, indexes.size()));
        header.accept(columns);
        rows.forEachRemaining(cells -> action.accept(new Row(indexes, cells)));
    }

    void read(ResultSet result) throws SQLException {
        Map<String, Integer> indexes = distinctNames(result.getMetaData());
        boolean more = result.next();
        begun = true;
        header.accept(List.copyOf(indexes.keySet()));
        for (; more; more = result.next()) {
            if (Thread.currentThread().isInterrupted()) {
                throw RunningQuery.stoppedEarly();
            }
            List<@Nullable Object> cells = new ArrayList<>(indexes.size());
            for (int column = 1; column <= indexes.size(); column++) {
                cells.add(Cells.fromDriver(result.getObject(column)));
            }
            action.accept(new Row(indexes, cells));
        }
    }

    private static Map<String, Integer> distinctNames(ResultSetMetaData columns) throws SQLException {
        Map<String, Integer> indexes = new LinkedHashMap<>();
        for (int index = 0; index < columns.getColumnCount(); index++) {
            String label = columns.getColumnLabel(index + 1);
            String name = label;
            for (int copy = 1; indexes.putIfAbsent(name, index) != null; copy++) {
                name = label + '_' + copy;
            }
        }
        return indexes;
    }
}
