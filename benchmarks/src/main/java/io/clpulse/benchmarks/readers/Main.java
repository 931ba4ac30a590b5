package io.clpulse.benchmarks.readers;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.read.Input;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.io.FileUtils;

/** The GoogleTest reader's speed, and {@code clpulse ingest} under a small heap. Arguments: [MEGABYTES [ROUNDS]]. */
public final class Main {
    private static final double TARGET_MB_PER_S = 100;
    private static final String HEAP = "-Xmx512m";
    private static final double MEGA = 1e6;
    private static final double GIGA = 1e9;

    private static final class Counter implements RunSink {
        long verdicts;
        long launches;

        @Override
        public void describe(RunInfo facts) {}

        @Override
        public void emit(SpecificRecord payload) {
            verdicts += payload instanceof Verdict ? 1 : 0;
            launches += payload instanceof Launch ? 1 : 0;
        }
    }

    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        long megabytes = arguments.length > 0 ? Long.parseLong(arguments[0]) : 1000;
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        Path folder = Files.createTempDirectory("clpulse-readers-benchmark");
        double rate;
        try {
            Path log = folder.resolve("trace.log");
            TraceLog.Contents contents = TraceLog.write(log, megabytes * (long) MEGA);
            print(
                    "log: %.0f MB, %d verdicts, %d launches",
                    contents.bytes() / MEGA, contents.verdicts(), contents.launches());
            rate = medianRate(log, contents, rounds);
            print("reader alone, median: %.0f MB/s (target %.0f)", rate, TARGET_MB_PER_S);
            Path prefixed = folder.resolve("logcat.log");
            print(
                    "behind a prefix, median: %.0f MB/s",
                    medianRate(prefixed, prefixedCopy(log, contents, prefixed), rounds));
            Files.delete(prefixed);
            ingest(log, folder.resolve("data"), contents);
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        System.exit(rate >= TARGET_MB_PER_S ? 0 : 1);
    }

    private static double medianRate(Path log, TraceLog.Contents contents, int rounds) {
        return IntStream.range(0, rounds)
                .mapToDouble(round -> read(log, contents))
                .sorted()
                .toArray()[rounds / 2];
    }

    /** As adb logcat saves it, with another time on every line. */
    private static TraceLog.Contents prefixedCopy(Path log, TraceLog.Contents contents, Path copy) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(log);
                BufferedWriter out = Files.newBufferedWriter(copy)) {
            int number = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                out.write("03-01 10:00:01." + (100 + number++ % 900) + "  4120  4120 I tests: " + line + '\n');
            }
        }
        return new TraceLog.Contents(Files.size(copy), contents.verdicts(), contents.launches());
    }

    /** Returns MB/s by the wall clock. The thread's own time shows how much of a slow round was the machine's doing. */
    private static double read(Path log, TraceLog.Contents contents) {
        Counter counter = new Counter();
        long startNs = System.nanoTime();
        long startCpuNs = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        try (Input input = Input.open(log, null)) {
            input.readInto(counter);
        }
        double seconds = (System.nanoTime() - startNs) / GIGA;
        double cpuSeconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startCpuNs) / GIGA;
        check(contents, counter.verdicts, counter.launches);
        double megabytes = contents.bytes() / MEGA;
        print(
                "reader alone: %.0f MB/s, or %.0f MB per second of its thread",
                megabytes / seconds, megabytes / cpuSeconds);
        return megabytes / seconds;
    }

    private static void ingest(Path log, Path data, TraceLog.Contents contents)
            throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder("./clpulse", "ingest", "--data", data.toString(), log.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("CLPULSE_JAVA_OPTS", HEAP);
        long startNs = System.nanoTime();
        int status = command.start().waitFor();
        double seconds = (System.nanoTime() - startNs) / GIGA;
        if (status != 0) {
            throw new IllegalStateException("clpulse ingest exited with " + status);
        }
        try (Database database = Database.open(DataFolder.at(data).archive())) {
            database.forEach(
                    Sql.of(
                            "SELECT (SELECT count(*) FROM verdicts) AS verdicts, (SELECT count(*) FROM launches) AS launches"),
                    row -> check(contents, row.number("verdicts"), row.number("launches")));
        }
        print("clpulse ingest with %s: %.1f s until archived, every verdict and launch stored", HEAP, seconds);
    }

    private static void check(TraceLog.Contents written, long verdicts, long launches) {
        if (verdicts != written.verdicts() || launches != written.launches()) {
            throw new IllegalStateException(
                    "found %d verdicts and %d launches in %s".formatted(verdicts, launches, written));
        }
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
