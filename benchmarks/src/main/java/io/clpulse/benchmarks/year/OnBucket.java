package io.clpulse.benchmarks.year;

import io.clpulse.benchmarks.race.DistantBucket;
import io.clpulse.benchmarks.web.Server;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.storage.ArchiveCopy;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The same lane in a distant bucket and in a folder: warm questions side by side, and an idle server's requests. */
final class OnBucket {
    private static final Duration REST = Duration.ofSeconds(20);
    private static final Duration IDLE = Duration.ofMinutes(1);

    private OnBucket() {}

    static void measure(Path lane, Path scratch, Asking asking, Scorecard scores)
            throws IOException, InterruptedException {
        try (DistantBucket bucket = new DistantBucket()) {
            ArchiveCopy.between(ArchiveSite.of(DataFolder.at(lane).archive()), bucket.site(scratch.resolve("cache")));
            Map<String, String> variables = new HashMap<>(bucket.environment());
            variables.put("CLPULSE_ARCHIVE", bucket.url());
            Path data = Files.createDirectory(scratch.resolve("on-bucket"));
            try (Server ofBucket = new Server(data, variables);
                    Server ofFolder = new Server(lane)) {
                Thread.sleep(REST.toMillis());
                scores.heading("Warm routes: the bucket against the folder");
                asking.laneRoutes(ofBucket, ofFolder);
                Thread.sleep(REST.toMillis());
                bucket.takeRequests();
                Thread.sleep(IDLE.toMillis());
                scores.heading("Nobody asks");
                scores.note("the server's requests in a minute", Integer.toString(bucket.takeRequests()));
            }
            scores.heading("Commands with a warm cache: the bucket against the folder");
            asking.laneCommands(data, variables, lane);
        }
    }
}
