package io.clpulse.cli.execute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class RunCommandIT {
    private static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");
    private static final Path PIGLIT = Path.of("/usr/lib", ARCHITECTURE + "-linux-gnu/piglit/tests/cl/program/execute");
    private static final String POCL = "Portable Computing Language";

    @TempDir
    Path folder;

    private Launcher clpulse;

    @BeforeEach
    void prepare() {
        clpulse = Launcher.in(folder);
    }

    @Test
    void piglitsFilesReachParquetThroughTheBroker() throws SQLException {
        Result result = clpulse.run(
                "run", "--device", POCL, "--jobs", 2, PIGLIT.resolve("get-global-id.cl"), PIGLIT.resolve("calls.cl"));

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(query(
                        "select concat_ws(' ', test, status, count(subtest)) from %s group by test, status",
                        "verdicts"))
                .containsExactlyInAnyOrder("program@execute@get-global-id pass 9", "program@execute@calls pass 10");
        assertThat(query("""
                select queued_ns > 0 and queued_ns <= submit_ns and submit_ns <= start_ns and start_ns <= end_ns
                from %s where kernel is not null""", "launches")).hasSize(19).containsOnly("true");
        assertThat(query("""
                select concat_ws(' ', suite, platform, planned_tests, seed >= 0, driver_version <> '', host <> '')
                from %s where outcome = 'passed'""", "run_versions")).containsOnly("piglit " + POCL + " 2 true true true");
    }

    @Test
    void changedValueFailsAndThePrintedCommandRerunsIt() throws IOException {
        String original = Files.readString(PIGLIT.resolve("get-global-id.cl"));
        Files.writeString(folder.resolve("my copy.cl"), original.replaceFirst("int\\[4] 0 1 2 3", "int[4] 0 1 7 3"));

        Result result = clpulse.run("run", "--device", POCL, "--seed", 5, "--out", "run.avro", "my copy.cl");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "argument 0, int[2]: expected 7, got 2", "my copy.cl:13", "clpulse run 'my copy.cl' --seed 5");
    }

    @Test
    void interruptLeavesAnIncompleteRunWithAllThatFinished() throws IOException, SQLException {
        Files.writeString(folder.resolve("spins.cl"), """
                /*!
                [config]
                kernel_name: wait
                [test]
                name: ends
                arg_in: 0 buffer int[1] 1
                [test]
                name: never ends
                arg_in: 0 buffer int[1] 0
                !*/
                kernel void wait(volatile global int *flag) { while (*flag == 0) {} }
                """);
        try (Launcher.Running running = clpulse.start("run", "--device", POCL, "--timeout", 600, "spins.cl")) {
            await().atMost(Launcher.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> query("select subtest from %s", "launches").contains("never ends"));
            running.signal("INT");
            assertThat(running.finish().status()).as(running.err()).isEqualTo(1);
        }

        assertThat(query("select concat_ws(' ', status, subtest) from %s", "verdicts"))
                .containsExactlyInAnyOrder("pass ends", "incomplete never ends", "incomplete");
        assertThat(query("select outcome from %s where outcome <> 'running'", "run_versions"))
                .containsOnly("incomplete");
    }

    @Test
    void eachDeviceGetsARunOfOneJob() {
        Launcher twoDevices = clpulse.with("POCL_DEVICES", "pthread basic");
        List<Object> names = twoDevices.run("devices", "--format", "json").rows().stream()
                .map(device -> device.get("name"))
                .toList();

        List<Map<String, Object>> runs = twoDevices
                .run(
                        "run",
                        "profiling",
                        "--filter",
                        "^copy_array$",
                        "--device",
                        "all",
                        "--out",
                        "a.avro",
                        "--format",
                        "json")
                .rows();

        assertThat(runs)
                .hasSizeGreaterThan(1)
                .extracting(run -> run.get("device"))
                .isEqualTo(names);
        assertThat(runs.stream().map(run -> run.get("job")).distinct())
                .singleElement()
                .isNotNull();
    }

    @Test
    void listingNeedsNoDriverAndRunningSaysSo() {
        Launcher bare = clpulse.with("OCL_ICD_VENDORS", folder.toString());

        assertThat(bare.run("run", "--list", "--filter", "calls", "--format", "json")
                        .rows())
                .containsExactly(
                        Map.of("id", 1, "suite", "smoke", "test", "function-calls", "mode", "all", "status", "active"));
        assertRefused(bare.run("run"), 3, "no OpenCL driver is installed; install");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --device=absent     | there is no device 'absent'
            absent.cl           | there is no file or folder 'absent.cl'
            --filter=(          | --filter is wrong
            --filter=absent     | no test is selected by --filter absent
            --instruments=ruler | there is no instrument 'ruler'
            --repeat=0          | --repeat takes a number from 1
            """)
    void wrongUsageGetsOneLine(String argument, String problem) {
        assertRefused(clpulse.run("run", argument), 2, problem);
    }

    private void assertRefused(Result result, int status, String problem) {
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).hasLineCount(1).contains(problem);
        assertThat(clpulse.data()).doesNotExist();
    }

    /** The first column of a query on the Parquet files of a table, through DuckDB alone. */
    private List<String> query(String sql, String table) throws SQLException {
        String files = "read_parquet('" + clpulse.data().resolve("archive").resolve(table) + "/*/*.parquet')";
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql.formatted(files))) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
