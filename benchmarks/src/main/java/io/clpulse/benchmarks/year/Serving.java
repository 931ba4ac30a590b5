package io.clpulse.benchmarks.year;

import io.clpulse.benchmarks.race.PeakMemory;
import io.clpulse.benchmarks.web.Server;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.storage.Archive;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.avro.specific.SpecificRecord;

/** What a server on the year does after a start, under impatient clients, and when nobody asks. */
final class Serving {
    private static final double JUDGING_SECONDS = 30;
    private static final double RUNS_P99_SECONDS = 1;
    private static final double IDLE_PERCENT = 5;
    private static final double MOST_GIGABYTES = 1;
    private static final int CLIENTS = 20;
    private static final int PROBES = 100;
    private static final long PROBE_INTERVAL_MS = 200;
    private static final int PROBES_PER_UPLOAD = 20;
    private static final long POLL_MS = 50;
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(60);
    private static final Duration REST = Duration.ofSeconds(10);
    private static final Duration LONGEST_UPKEEP = Duration.ofMinutes(10);
    private static final double BUSY_PERCENT = 25;
    private static final Duration IDLE = Duration.ofSeconds(15);

    private final Lab lab;
    private final Server server;
    private final Scorecard scores;

    Serving(Lab lab, Server server, Scorecard scores) {
        this.lab = lab;
        this.server = server;
        this.scores = scores;
    }

    /** The server has just started, and has loaded no lane. */
    void judgeEveryLane(Archive archive) throws InterruptedException {
        scores.heading("After a restart, the next build arrives in every lane");
        List<LabRun> build = YearBuilder.whole(lab).runsOf(lab.builds());
        long startNs = System.nanoTime();
        List<OpenRun> waiting =
                new ArrayList<>(build.stream().map(this::publish).toList());
        while (!waiting.isEmpty() && Scorecard.secondsSince(startNs) < GIVE_UP_AFTER.toSeconds()) {
            Thread.sleep(POLL_MS);
            waiting.removeIf(run -> archive.isSettled(run.id(), run.lastSeq()));
        }
        scores.atMost(
                "%d of %d runs judged and archived".formatted(build.size() - waiting.size(), build.size()),
                waiting.isEmpty() ? Scorecard.secondsSince(startNs) : Scorecard.NEVER,
                JUDGING_SECONDS,
                "s");
        scores.note(
                "/flaky at once, with every lane's digest out of date",
                Reply.ofRoute(server, "/flaky").seconds());
    }

    void overload() throws InterruptedException, ExecutionException {
        scores.heading(CLIENTS + " clients ask and abandon the costliest questions");
        Reply.ofRoute(server, "/runs");
        ExecutorService threads = Executors.newCachedThreadPool();
        Queue<Reply> costly = new ConcurrentLinkedQueue<>();
        try {
            for (int client = 0; client < CLIENTS; client++) {
                threads.execute(impatientClient(new Random(client), costly));
            }
            List<Future<Double>> probes = new ArrayList<>();
            List<Future<Double>> uploads = new ArrayList<>();
            for (int probe = 0; probe < PROBES; probe++) {
                Thread.sleep(PROBE_INTERVAL_MS);
                probes.add(threads.submit(() -> Reply.ofRoute(server, "/runs").seconds()));
                if (probe % PROBES_PER_UPLOAD == 0) {
                    uploads.add(threads.submit(upload(Lab.LANES - 1 - probe)));
                }
            }
            List<Double> probed = results(probes);
            scores.note("/runs, median", Scorecard.percentile(probed, 50));
            scores.atMost("/runs, p99", Scorecard.percentile(probed, 99), RUNS_P99_SECONDS, "s");
            scores.atMost(
                    "the slowest of %d uploads is judged".formatted(uploads.size()),
                    Scorecard.percentile(results(uploads), 100),
                    JUDGING_SECONDS,
                    "s");
            long answered = costly.stream().filter(Reply::succeeded).count();
            Optional<String> fault =
                    costly.stream().filter(Reply::wrong).map(Reply::text).findFirst();
            scores.require(
                    "%d costly questions, %d of them answered in time".formatted(costly.size(), answered),
                    fault.isEmpty(),
                    fault.orElse("no error"));
        } finally {
            threads.shutdownNow();
            threads.awaitTermination(GIVE_UP_AFTER.toSeconds(), TimeUnit.SECONDS);
        }
    }

    void idle() throws InterruptedException {
        scores.heading("Nobody asks");
        long startNs = System.nanoTime();
        boolean busy = true;
        while (busy && Scorecard.secondsSince(startNs) < LONGEST_UPKEEP.toSeconds()) {
            busy = percentOfACore(REST) > BUSY_PERCENT;
        }
        scores.note("its upkeep has ended", Scorecard.secondsSince(startNs));
        scores.atMost("the server's share of one core", percentOfACore(IDLE), IDLE_PERCENT, "%");
    }

    private double percentOfACore(Duration span) throws InterruptedException {
        Duration before = processorTime();
        Thread.sleep(span.toMillis());
        return 100.0 * processorTime().minus(before).toMillis() / span.toMillis();
    }

    void memory() throws IOException {
        scores.atMost(
                "the server's peak resident memory so far",
                PeakMemory.bytes(server.process()) / 1e9,
                MOST_GIGABYTES,
                "GB");
    }

    private OpenRun publish(LabRun run) {
        OpenRun open = server.open(run.info());
        List<Event> events = run.events(test -> true);
        events.subList(1, events.size() - 1).forEach(event -> open.emit((SpecificRecord) event.getPayload()));
        open.finish(Ending.COMPLETED);
        return open;
    }

    /** Its search texts vary, so that no kept answer spares the server the work. */
    private Runnable impatientClient(Random random, Queue<Reply> replies) {
        return () -> {
            try {
                while (!Thread.currentThread().isInterrupted()) {
                    String route =
                            switch (random.nextInt(4)) {
                                case 0 -> "/trends";
                                case 1 -> "/trends?limit=1000&search=" + random.nextInt(100);
                                case 2 ->
                                    "/flaky?class=stable,flaky,broken,fixed&limit=1000&search=" + random.nextInt(100);
                                default ->
                                    "/diff?before=position:1&after=position:" + (lab.builds() - random.nextInt(3));
                            };
                    replies.add(Reply.ofRoute(server, route, null, Duration.ofMillis(random.nextInt(300, 2000))));
                    Thread.sleep(POLL_MS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
    }

    private Callable<Double> upload(int lane) {
        StringBuilder log =
                new StringBuilder("[==========] Running %d tests from 1 test suite.\n".formatted(lab.tests()));
        for (int test = 0; test < lab.tests(); test++) {
            String name = lab.testName(lane, test);
            log.append("[ RUN      ] %s\n[       OK ] %s (1 ms)\n".formatted(name, name));
        }
        log.append("[==========] %d tests from 1 test suite ran. (1000 ms total)\n[  PASSED  ] %d tests.\n"
                .formatted(lab.tests(), lab.tests()));
        Lane name = Lab.lane(lane);
        String route = "/ingest?wait=true&suite=%s&device=%s&position=%d"
                .formatted(Asking.encoded(name.suite()), Asking.encoded(name.device()), lab.builds() + 2);
        return () -> {
            Reply reply = Reply.ofRoute(server, route, log.toString(), GIVE_UP_AFTER);
            return reply.json().has("regressions") ? reply.seconds() : Scorecard.NEVER;
        };
    }

    private Duration processorTime() {
        return server.process().info().totalCpuDuration().orElseThrow();
    }

    private static List<Double> results(List<Future<Double>> futures) throws InterruptedException, ExecutionException {
        List<Double> results = new ArrayList<>();
        for (Future<Double> future : futures) {
            results.add(future.get());
        }
        return results;
    }
}
