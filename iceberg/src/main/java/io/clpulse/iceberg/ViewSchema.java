package io.clpulse.iceberg;

import io.clpulse.storage.Edition;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A table's Iceberg schema, from what DuckDB says of its view. So a view's new column is the table's too. */
final class ViewSchema {
    private static final Sql COLUMNS = Sql.load(ViewSchema.class, "columns.sql");

    private int lastId;

    private ViewSchema() {}

    static Schema of(FollowedTable table, Edition edition) {
        ViewSchema types = new ViewSchema();
        List<NestedField> fields = new ArrayList<>();
        String view = (table.holdsEvents() ? "stored_" : "") + table.tableName();
        edition.forEach(
                Sql.of(COLUMNS.text().formatted(view)),
                List.of(),
                row -> fields.add(types.field(row.text("column_name"), row.text("column_type"))));
        return new Schema(fields);
    }

    private NestedField field(String name, String type) {
        return NestedField.optional(++lastId, name, parse(type));
    }

    private Type parse(String type) {
        if (type.endsWith("[]")) {
            return Types.ListType.ofOptional(++lastId, parse(type.substring(0, type.length() - 2)));
        }
        if (type.startsWith("MAP(")) {
            List<String> both = arguments(type);
            int keyId = ++lastId;
            return Types.MapType.ofOptional(keyId, ++lastId, parse(both.get(0)), parse(both.get(1)));
        }
        if (type.startsWith("STRUCT(")) {
            return Types.StructType.of(arguments(type).stream()
                    .map(member -> member.split(" ", 2))
                    .map(words -> field(words[0].replace("\"", ""), words[1]))
                    .toList());
        }
        return switch (type) {
            case "BOOLEAN" -> Types.BooleanType.get();
            case "INTEGER" -> Types.IntegerType.get();
            case "BIGINT" -> Types.LongType.get();
            case "DOUBLE" -> Types.DoubleType.get();
            case "TIMESTAMP WITH TIME ZONE" -> Types.TimestampType.withZone();
            case "VARCHAR", "JSON" -> Types.StringType.get();
            case "BLOB" -> Types.BinaryType.get();
            default -> throw new IllegalArgumentException("no Iceberg type stands for " + type);
        };
    }

    /** What stands between the outer brackets, split at its own commas. */
    private static List<String> arguments(String type) {
        List<String> arguments = new ArrayList<>();
        int start = type.indexOf('(') + 1;
        int depth = 0;
        for (int at = start; at < type.length(); at++) {
            char next = type.charAt(at);
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            if (depth < 0 || (depth == 0 && next == ',')) {
                arguments.add(type.substring(start, at).strip());
                start = at + 1;
            }
        }
        return arguments;
    }
}
