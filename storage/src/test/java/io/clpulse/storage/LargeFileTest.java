package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.storage.WatchedProvider.Step;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.Column.Kind;
import io.clpulse.storage.parquet.ParquetFile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files of many pages and row groups, which a second thread encodes. */
class LargeFileTest {
    private static final int ROWS = 280_000;
    private static final List<Binary> KERNELS =
            List.of(Binary.fromString("größe"), Binary.fromString(""), Binary.fromString("z"));
    private static final List<Column> COLUMNS = List.of(
            new Column("n", Kind.INT),
            new Column("wild", Kind.LONG),
            new Column("half", Kind.DOUBLE),
            new Column("odd", Kind.BOOLEAN),
            new Column("kernel", Kind.TEXT),
            new Column("name", Kind.TEXT),
            new Column("late", Kind.TEXT));
    private static final String EXPECTED = """
            SELECT n, CASE n % 3 WHEN 0 THEN -9223372036854775808 + n WHEN 1 THEN 9223372036854775807 - n END,
                n / 2, n % 2 = 1, ['größe', '', 'z'][n % 3 + 1], 'name' || n, CASE WHEN n >= 200000 THEN 'z' END
            FROM range(280000) AS numbers(n)""";

    @TempDir
    private Path directory;

    @Test
    void plainDuckDbReadsEveryValueAndCanTrustTheStatistics() throws IOException, SQLException {
        write(directory.resolve("large.parquet"));
        String file = "'" + directory.resolve("large.parquet") + "'";

        try (PlainDuckDb outsider = new PlainDuckDb()) {
            assertThat(outsider.rows("(" + EXPECTED + ") EXCEPT ALL FROM " + file + " LIMIT 3"))
                    .isEmpty();
            assertThat(outsider.rows("SELECT num_rows, num_row_groups FROM parquet_file_metadata(" + file + ")"))
                    .containsExactly("[280000, 3]");
            assertThat(outsider.rows(
                            "SELECT n FROM " + file + " WHERE name = 'name279999' AND kernel = 'größe' AND late = 'z'"))
                    .containsExactly("[279999]");
        }
    }

    @Test
    void aFullDiskUnderTheEncodingThreadReachesTheCaller() {
        Thread caller = Thread.currentThread();
        WatchedProvider disk = new WatchedProvider(step -> {
            if (step == Step.WRITE && Thread.currentThread() != caller) {
                throw SimulatedArchiver.fullDisk();
            }
        });

        assertThatThrownBy(() -> write(disk.watch(directory.resolve("large.parquet"))))
                .isInstanceOf(IOException.class)
                .hasMessage("No space left on device");
    }

    private static void write(Path path) throws IOException {
        try (ParquetFile file = new ParquetFile(path, COLUMNS)) {
            for (int n = 0; n < ROWS; n++) {
                file.addNumber(0, n);
                if (n % 3 == 2) {
                    file.addNull(1);
                } else {
                    file.addNumber(1, n % 3 == 0 ? Long.MIN_VALUE + n : Long.MAX_VALUE - n);
                }
                file.addNumber(2, Double.doubleToRawLongBits(n / 2.0));
                file.addNumber(3, n % 2);
                file.addBinary(4, KERNELS.get(n % 3));
                file.addBinary(5, Binary.fromString("name" + n));
                if (n < 200_000) {
                    file.addNull(6);
                } else {
                    file.addBinary(6, KERNELS.get(2));
                }
                file.endRow();
            }
            file.finish();
        }
    }
}
