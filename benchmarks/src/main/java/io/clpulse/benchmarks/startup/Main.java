package io.clpulse.benchmarks.startup;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Times whole commands through the launcher, in turns with a Java runtime that does nothing. */
public final class Main {
    private static final int ROUNDS = 7;
    private static final String LOG = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Maths.sin
            [       OK ] Maths.sin (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """;

    private record Case(String name, IntFunction<List<String>> command) {}

    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("clpulse-startup");
        try {
            String log = Files.writeString(folder.resolve("maths.log"), LOG).toString();
            String data = folder.resolve("data").toString();
            measure(List.of(
                    new Case("java -version", round -> List.of("java", "-version")),
                    new Case("--help", round -> clpulse("--help")),
                    new Case("run --help", round -> clpulse("run", "--help")),
                    new Case("ingest, new folder", round -> clpulse("ingest", "--data", data + round, log)),
                    new Case("ingest", round -> clpulse("ingest", "--data", data, "--position", "" + round, log)),
                    new Case("bare broker", round -> bareBroker(folder)),
                    new Case("sql", round -> clpulse("sql", "--data", data, "SELECT count(*) FROM verdicts")),
                    new Case("runs", round -> clpulse("runs", "--data", data)),
                    new Case("report", round -> clpulse("report", "--data", data)),
                    new Case("run", round -> clpulse("run", "--data", data + "-run"))));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static void measure(List<Case> cases) throws IOException, InterruptedException {
        double[][] seconds = new double[cases.size()][ROUNDS];
        for (int round = -1; round < ROUNDS; round++) {
            for (int index = 0; index < cases.size(); index++) {
                // The round before the first warms the caches, and the first overwrites its times.
                seconds[index][Math.max(round, 0)] =
                        time(cases.get(index).command().apply(round + 1));
            }
        }
        System.out.printf("%-20s %8s %8s%n", "command", "median s", "worst s");
        for (int index = 0; index < cases.size(); index++) {
            Arrays.sort(seconds[index]);
            System.out.printf(
                    "%-20s %8.2f %8.2f%n",
                    cases.get(index).name(), seconds[index][ROUNDS / 2], seconds[index][ROUNDS - 1]);
        }
    }

    private static double time(List<String> command) throws IOException, InterruptedException {
        long beganNs = System.nanoTime();
        int status = new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start()
                .waitFor();
        if (status != 0) {
            throw new IllegalStateException(command + " exited with " + status);
        }
        return (System.nanoTime() - beganNs) / 1e9;
    }

    /** With the launcher's options for ingest, and the class-data archive that it has made. */
    private static List<String> bareBroker(Path folder) {
        try (Stream<Path> cache = Files.list(Path.of("cli/target/cache"))) {
            Path classes = cache.filter(file -> file.toString().endsWith(".jsa"))
                    .findAny()
                    .orElseThrow();
            Path cli = Path.of("cli/target").toAbsolutePath();
            String classPath = "%1$s/clpulse-cli.jar:%1$s/duckdb/duckdb_jdbc-nolib.jar:%2$s:benchmarks/target/classes"
                    .formatted(cli, Files.readString(cli.resolve("classpath")));
            return List.of(
                    "java",
                    "-XX:-UsePerfData",
                    "-XX:+UseSerialGC",
                    "@packaging/compiler.options",
                    "-Xshare:on",
                    "-XX:SharedArchiveFile=" + classes,
                    "-cp",
                    classPath,
                    BareBroker.class.getName(),
                    folder.resolve("bare").toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> clpulse(String... arguments) {
        List<String> command = new ArrayList<>(List.of("./clpulse"));
        command.addAll(List.of(arguments));
        return command;
    }
}
