package io.clpulse.benchmarks.web;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/**
 * The time from publishing a verdict to its arrival at each client. Every event is a verdict and every client takes
 * them all. Times count from when a verdict was due, so a publisher that falls behind hides nothing.
 */
final class Latency {
    private static final int CLIENTS = 50;
    private static final int REHEARSALS = 3;
    private static final int REHEARSAL_HALF_SECONDS = 3;
    private static final int HALF_SECONDS = 30;
    private static final int LONGEST_MS = 60_000;

    /** A verdict's duration is its index. */
    private static final String INDEX_KEY = "\"duration_ns\":";

    private final Server server;
    private final int perSecond;
    /** The first half is the server's warm-up. */
    private final int verdicts;

    private final LongAccumulator slowestInWarmUpMs = new LongAccumulator(Math::max, 0);
    private volatile long startNs;

    private Latency(Server server, int perSecond, int halfSeconds) {
        this.server = server;
        this.perSecond = perSecond;
        this.verdicts = 2 * halfSeconds * perSecond;
    }

    /** The clients rehearse on another server, since 50 of them in a cold JVM fall seconds behind by themselves. */
    static void measure(int perSecond) throws IOException, InterruptedException, ExecutionException {
        try (Server server = new Server()) {
            for (int rehearsal = 0; rehearsal < REHEARSALS; rehearsal++) {
                new Latency(server, perSecond, REHEARSAL_HALF_SECONDS).run();
            }
        }
        try (Server server = new Server()) {
            System.out.println(new Latency(server, perSecond, HALF_SECONDS).run());
        }
    }

    private String run() throws IOException, InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            List<CompletableFuture<long[]>> clients = new ArrayList<>();
            for (int client = 0; client < CLIENTS; client++) {
                URLConnection connection =
                        URI.create(server.url() + "/api/v1/events").toURL().openConnection();
                connection.setReadTimeout(LONGEST_MS);
                InputStream stream = connection.getInputStream();
                clients.add(CompletableFuture.supplyAsync(() -> listen(stream), threads));
            }
            publish();
            long[] byMs = new long[LONGEST_MS + 1];
            for (CompletableFuture<long[]> client : clients) {
                long[] own = client.get();
                Arrays.setAll(byMs, ms -> byMs[ms] + own[ms]);
            }
            return String.format(
                    "%,d verdicts/s to %d clients, %,d arrivals: median %d ms, p99 %d ms, slowest %d ms (%d ms in warm-up)",
                    perSecond,
                    CLIENTS,
                    LongStream.of(byMs).sum(),
                    quantileMs(byMs, 0.5),
                    quantileMs(byMs, 0.99),
                    quantileMs(byMs, 1),
                    slowestInWarmUpMs.get());
        } finally {
            threads.shutdownNow();
        }
    }

    private void publish() {
        OpenRun run = server.open(1);
        startNs = System.nanoTime();
        for (int index = 0; index < verdicts; index++) {
            while (System.nanoTime() - dueNs(index) < 0) {
                LockSupport.parkNanos(1_000_000);
            }
            run.emit(Server.verdict(index));
        }
        run.finish(Ending.COMPLETED);
    }

    private long dueNs(int index) {
        return startNs + index * 1_000_000_000L / perSecond;
    }

    /** Counts arrivals by their delay in milliseconds. It fails unless every verdict comes once, in order. */
    private long[] listen(InputStream stream) {
        long[] byMs = new long[LONGEST_MS + 1];
        byte[] buffer = new byte[1 << 18];
        String rest = "";
        try (stream) {
            for (int expected = 0; expected < verdicts; ) {
                int count = stream.read(buffer);
                if (count < 0) {
                    throw new EOFException("a client was dropped at verdict " + expected);
                }
                long nowNs = System.nanoTime();
                String text = rest.concat(new String(buffer, 0, count, StandardCharsets.ISO_8859_1));
                int wholeLines = text.lastIndexOf('\n') + 1;
                for (int at = text.indexOf(INDEX_KEY);
                        at >= 0 && at < wholeLines;
                        at = text.indexOf(INDEX_KEY, at + 1)) {
                    if (numberAt(text, at + INDEX_KEY.length()) != expected) {
                        throw new IOException("a client missed verdict " + expected);
                    }
                    count(byMs, expected, nowNs);
                    expected++;
                }
                rest = text.substring(wholeLines);
            }
            return byMs;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void count(long[] byMs, int index, long arrivedNs) {
        long delayMs = (arrivedNs - dueNs(index)) / 1_000_000 + 1;
        if (index < verdicts / 2) {
            slowestInWarmUpMs.accumulate(delayMs);
        } else {
            byMs[(int) Math.min(LONGEST_MS, delayMs)]++;
        }
    }

    private static int numberAt(String text, int start) {
        int end = start;
        while (Character.isDigit(text.charAt(end))) {
            end++;
        }
        return Integer.parseInt(text, start, end, 10);
    }

    private static int quantileMs(long[] byMs, double quantile) {
        long left = (long) Math.ceil(quantile * LongStream.of(byMs).sum());
        int ms = 0;
        while (left > byMs[ms]) {
            left -= byMs[ms++];
        }
        return ms;
    }
}
