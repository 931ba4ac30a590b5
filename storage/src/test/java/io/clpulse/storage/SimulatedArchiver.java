package io.clpulse.storage;

import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.WatchedProvider.Step;
import io.clpulse.storage.WatchedProvider.Watcher;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** A process on a shared archive. Once crashed it can touch nothing, not even to clean up, until it starts again. */
final class SimulatedArchiver {
    static final String TIMED_OUT = "Read timed out";
    private static final String NO_SPACE = "No space left on device";

    private final ArchiveSite site;
    private final Function<ArchiveSite, CommitLog> logs;
    private final Clock clock;
    private final SimulatedTopic topic;
    private final Map<Integer, PartitionWriter> writers = new HashMap<>();
    private Archive archive;
    private boolean crashed;
    private boolean busy;

    private static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    /** With its clock an hour ahead, a process takes all work in progress for stale and clears it away. */
    SimulatedArchiver(
            Function<Watcher, ArchiveSite> sites,
            SimulatedTopic topic,
            Function<ArchiveSite, CommitLog> logs,
            Duration clockAhead,
            Watcher watcher) {
        this.logs = logs;
        this.topic = topic;
        this.clock = Clock.offset(Clock.systemUTC(), clockAhead);
        this.site = sites.apply(step -> watch(watcher, step));
    }

    static Error crash() {
        return new Crash();
    }

    static IOException fullDisk() {
        return new IOException(NO_SPACE);
    }

    boolean isBusy() {
        return busy;
    }

    /** Any failure but an injected one fails the test. */
    void run(Consumer<Archive> action) {
        busy = true;
        try {
            if (archive == null) {
                archive = Archive.open(site, logs, clock);
            }
            action.accept(archive);
        } catch (Crash e) {
            archive = null;
            writers.clear();
            crashed = false;
        } catch (EnvironmentException e) {
            if (!e.getMessage().contains(NO_SPACE) && !e.getMessage().contains(TIMED_OUT)) {
                throw e;
            }
        } finally {
            busy = false;
        }
    }

    /** Reads on to the end of the partition, as a consumer does after a seek. */
    void append(int life) {
        run(opened -> append(writer(life), life));
    }

    void appendAndCommit(int life, Consumer<Long> acknowledged) {
        run(opened -> {
            PartitionWriter writer = writer(life);
            append(writer, life);
            if (writer.commit()) {
                acknowledged.accept(writer.nextOffset());
            }
        });
    }

    private void append(PartitionWriter writer, int life) {
        for (long offset = writer.nextOffset(); offset < topic.end(life); offset++) {
            writer.append(offset, topic.value(life, offset));
        }
    }

    private PartitionWriter writer(int life) {
        return writers.computeIfAbsent(life, absent -> archive.writer(Topic.EVENTS, "life" + life, 0));
    }

    private void watch(Watcher watcher, Step step) throws IOException {
        if (crashed) {
            throw new Crash();
        }
        try {
            watcher.before(step);
        } catch (Crash e) {
            crashed = true;
            throw e;
        }
    }
}
