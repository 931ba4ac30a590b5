package io.clpulse.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;

/** Reads the tables with Iceberg's own planner and Parquet reader. */
record OutsideReader(Function<String, Table> tables) {
    private static final Configuration HADOOP = new Configuration();

    /** As Spark does. */
    static OutsideReader ofHadoopCatalog(Path archive) {
        HadoopCatalog catalog = new HadoopCatalog(HADOOP, "file://" + archive.resolve("_iceberg"));
        return new OutsideReader(name -> catalog.loadTable(TableIdentifier.of("clpulse", name)));
    }

    /** As PyIceberg does. */
    static OutsideReader ofHints(ArchiveSite site) {
        return new OutsideReader(name -> {
            try {
                StoreFileIo io = new StoreFileIo(site);
                String folder = "_iceberg/clpulse/" + name + "/metadata/";
                String hint = new String(site.store().read(folder + "version-hint.text"), UTF_8);
                String location = io.location(folder + "v" + hint + ".metadata.json");
                return new BaseTable(new StaticTableOperations(location, io), name, report -> {});
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** What the views show, in the form of {@link #everything()}. */
    static Map<FollowedTable, List<String>> views(Archive archive) {
        Map<FollowedTable, List<String>> rows = new EnumMap<>(FollowedTable.class);
        try (Database database = archive.openDatabase()) {
            for (FollowedTable table : FollowedTable.values()) {
                Sql sql = Sql.of("SELECT COLUMNS(lambda name: name <> 'device_ns') FROM " + table.tableName());
                rows.put(
                        table,
                        database.list(sql, row -> row.cells().toString()).stream()
                                .sorted()
                                .toList());
            }
        }
        return rows;
    }

    Table table(String name) {
        return tables.apply(name);
    }

    void assertShows(Archive archive) {
        assertThat(everything()).isEqualTo(views(archive));
    }

    Map<FollowedTable, List<String>> everything() {
        Map<FollowedTable, List<String>> rows = new EnumMap<>(FollowedTable.class);
        for (FollowedTable table : FollowedTable.values()) {
            rows.put(table, rows(table(table.tableName()).newScan()));
        }
        return rows;
    }

    static List<FileScanTask> files(TableScan scan) {
        List<FileScanTask> tasks = new ArrayList<>();
        try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
            planned.forEach(tasks::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tasks;
    }

    /** Sorted. Each file must have the size and the rows that its manifest states. */
    static List<String> rows(TableScan scan) {
        Table table = scan.table();
        Schema schema = table.schema();
        List<String> rows = new ArrayList<>();
        for (FileScanTask task : files(scan)) {
            int before = rows.size();
            InputFile file = table.io().newInputFile(task.file().location());
            try (CloseableIterable<Record> records = Parquet.read(file)
                    .project(schema)
                    .withNameMapping(
                            NameMappingParser.fromJson(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING)))
                    .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
                    .build()) {
                records.forEach(record -> rows.add(fields(record).values().toString()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            assertThat(task.file().recordCount()).isEqualTo(rows.size() - before);
            assertThat(task.file().fileSizeInBytes()).isEqualTo(file.getLength());
        }
        return rows.stream().sorted().toList();
    }

    private static Map<String, Object> fields(Record record) {
        Map<String, Object> fields = new LinkedHashMap<>();
        record.struct().fields().forEach(field -> fields.put(field.name(), plain(record.getField(field.name()))));
        return fields;
    }

    private static Object plain(Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        if (value instanceof List<?> items) {
            return items.stream().map(OutsideReader::plain).toList();
        }
        return value instanceof Record record ? fields(record) : value;
    }
}
