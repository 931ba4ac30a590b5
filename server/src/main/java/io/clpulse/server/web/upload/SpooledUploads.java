package io.clpulse.server.web.upload;

import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolBatch;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a key's runs among the spools, which hold every run of this server until the archive does. */
final class SpooledUploads {
    private static final Logger LOG = LoggerFactory.getLogger(SpooledUploads.class);

    private final Path folder;

    /** Empty for a run without a key. It spares reading a backlog again for each upload. */
    private final Map<Spool, String> keys = new ConcurrentHashMap<>();

    SpooledUploads(Path folder) {
        this.folder = folder;
    }

    /** By run id. */
    Map<String, RunSummary> find(String key) {
        Map<String, RunSummary> runs = new HashMap<>();
        try {
            List<Spool> spools = Spool.list(folder);
            keys.keySet().retainAll(Set.copyOf(spools));
            for (Spool spool : spools) {
                try {
                    if (keyOf(spool).equals(key)) {
                        RunAggregate run = replay(spool);
                        if (run.lastSeq() >= 0) {
                            runs.put(spool.runId(), run.summary());
                        }
                    }
                } catch (NoSuchFileException | UndecodableException e) {
                    LOG.debug("{} has just been archived, or is not this release's", spool.file(), e);
                }
            }
        } catch (IOException e) {
            throw new EnvironmentException("cannot read %s: %s".formatted(folder, Problems.reason(e)), e);
        }
        return runs;
    }

    private String keyOf(Spool spool) throws IOException, UndecodableException {
        String known = keys.get(spool);
        if (known == null) {
            List<byte[]> events = SpoolBatch.read(spool, 0).events();
            if (!events.isEmpty() && Codec.events().decode(events.get(0)).getPayload() instanceof RunStarted started) {
                Map<String, String> properties = started.getInfo().getProperties();
                String key = properties == null ? "" : properties.getOrDefault(UploadAttempt.KEY, "");
                keys.put(spool, key);
                return key;
            }
        }
        return known == null ? "" : known;
    }

    private static RunAggregate replay(Spool spool) throws IOException, UndecodableException {
        Codec<Event> codec = Codec.events();
        RunAggregate run = RunAggregate.countsOnly();
        for (SpoolBatch batch = SpoolBatch.read(spool, 0);
                !batch.events().isEmpty();
                batch = SpoolBatch.read(spool, batch.end())) {
            for (byte[] event : batch.events()) {
                run.add(codec.decode(event));
            }
        }
        return run;
    }
}
