package io.clpulse.benchmarks.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.io.FileUtils;

/** What a launch costs under {@code clpulse exec}, against the program profiling itself. Arguments: [ROUNDS]. */
public final class Main {
    private static final double TARGET = 1.2;

    /** The fourth overflows the layer's buffer, and the last its backlog too, so clpulse must keep up with it. */
    private static final List<Load> LOADS = List.of(
            new Load(1, 50_000),
            new Load(100, 50_000),
            new Load(10_000, 50_000),
            new Load(100, 500_000),
            new Load(100, 3_000_000));

    private final Path folder;

    private record Load(int batch, int launches) {}

    private record Timing(double meanNs, long launches, String device) {}

    private record Round(Timing bare, Timing profiled, Timing traced) {
        double ratio() {
            return traced.meanNs() / profiled.meanNs();
        }
    }

    private Main(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
        Path folder = Files.createTempDirectory("clpulse-trace-benchmark");
        boolean met;
        try {
            met = new Main(folder).compare(rounds);
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        System.exit(met ? 0 : 1);
    }

    private boolean compare(int rounds) throws IOException, InterruptedException {
        Path file = folder.resolve("launches.c");
        try (InputStream source = Objects.requireNonNull(Main.class.getResourceAsStream("launches.c"))) {
            Files.copy(source, file);
        }
        output(List.of("gcc", "-O2", "-o", folder.resolve("launches").toString(), file.toString(), "-lOpenCL"));
        System.out.println(time(List.of(), "plain", new Load(1, 1)).device());
        System.out.println("launches  per wait  bare us  self-profiled us  traced us  ratio (range)");
        boolean met = true;
        for (Load load : LOADS) {
            List<Round> all = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                all.add(new Round(time(List.of(), "plain", load), time(List.of(), "profile", load), traced(load)));
            }
            double ratio = median(all, Round::ratio);
            System.out.printf(
                    Locale.ROOT,
                    "%8d %9d %8.2f %17.2f %10.2f  %.2f (%.2f to %.2f)%n",
                    load.launches(),
                    load.batch(),
                    median(all, round -> round.bare().meanNs()) / 1000,
                    median(all, round -> round.profiled().meanNs()) / 1000,
                    median(all, round -> round.traced().meanNs()) / 1000,
                    ratio,
                    all.stream().mapToDouble(Round::ratio).min().orElseThrow(),
                    all.stream().mapToDouble(Round::ratio).max().orElseThrow());
            met &= ratio <= TARGET;
        }
        System.out.println(
                "Every launch was recorded with its stamps. At most " + TARGET + (met ? ": met" : ": missed"));
        return met;
    }

    private Timing traced(Load load) throws IOException, InterruptedException {
        Path recording = folder.resolve("run.avro");
        Timing timing = time(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "@packaging/compiler.options",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "io.clpulse.cli.Main",
                        "exec",
                        "--data=" + folder.resolve("data"),
                        "--out=" + recording,
                        "--"),
                "plain",
                load);
        long recorded = timedLaunches(recording);
        Files.delete(recording);
        if (recorded != timing.launches()) {
            throw new IllegalStateException("%d of %d launches were recorded".formatted(recorded, timing.launches()));
        }
        return timing;
    }

    private Timing time(List<String> prefix, String mode, Load load) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of(
                folder.resolve("launches").toString(),
                mode,
                Integer.toString(load.batch()),
                Integer.toString(load.launches())));
        String[] fields = output(command).lines().findFirst().orElseThrow().split("\t", -1);
        return new Timing(Double.parseDouble(fields[0]), Long.parseLong(fields[1]), fields[2]);
    }

    private static String output(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command.get(0) + " failed: " + output);
        }
        return output;
    }

    private static long timedLaunches(Path recording) throws IOException {
        long count = 0;
        try (DataFileReader<GenericRecord> events =
                new DataFileReader<>(recording.toFile(), new GenericDatumReader<>())) {
            for (GenericRecord event : events) {
                GenericRecord payload = (GenericRecord) event.get("payload");
                count += payload.hasField("end_ns") && payload.get("end_ns") != null ? 1 : 0;
            }
        }
        return count;
    }

    private static double median(List<Round> rounds, ToDoubleFunction<Round> figure) {
        double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
