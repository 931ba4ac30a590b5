package io.clpulse.benchmarks.web;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The time from asking Chromium for a large run's address until its header, failure groups and tests are drawn. */
final class Opening {

    private static final int OPENINGS = 6;

    private final Server server;
    private final int verdicts;

    Opening(Server server, int verdicts) {
        this.server = server;
        this.verdicts = verdicts;
    }

    void measure() throws IOException, InterruptedException {
        publish(1);
        String runId = publish(2);
        try (Stopwatch browser = new Stopwatch()) {
            List<Object> timesMs = new ArrayList<>();
            for (int opening = 0; opening < OPENINGS; opening++) {
                timesMs.add(browser.millisecondsUntil(
                        server.url() + "/runs/" + runId, List.of(".group", ".filters + .region tbody tr")));
            }
            System.out.printf(
                    "A run of %,d verdicts opens in %s ms at first, then in %s%n",
                    verdicts, timesMs.get(0), timesMs.subList(1, OPENINGS));
        }
    }

    private String publish(int position) throws IOException, InterruptedException {
        OpenRun run = server.open(position);
        IntStream.range(0, verdicts).mapToObj(Server::verdict).forEach(run::emit);
        run.finish(Ending.COMPLETED);
        server.awaitSettled(run.id());
        return run.id();
    }
}
