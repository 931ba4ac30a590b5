package io.clpulse.cli.suite;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** One device's share of a journal: what earlier commands did, and the recording of what this one does. */
public final class DeviceJournal {
    private static final Duration SYNC_INTERVAL = Duration.ofSeconds(1);

    private final EarlierResults earlier;
    private final @Nullable Path file;
    private @Nullable Writing writing;
    private long syncedAtNs = System.nanoTime();

    private record Writing(
            Path file, Publisher publisher, OpenRun recording, Ticker ticker, BooleanSupplier cancelled) {}

    /** Without a journal, nothing came before and nothing is recorded. */
    public DeviceJournal(@Nullable Journal journal, int device, int repeat, int retries) {
        List<Path> parts = journal == null ? List.of() : journal.parts(device);
        this.earlier = new EarlierResults(parts.stream().map(JournalPart::new).toList(), repeat, retries);
        this.file = journal == null ? null : journal.part(device, parts.size());
    }

    public EarlierResults earlier() {
        return earlier;
    }

    /** From then on, any thread may add to it. */
    void open(BooleanSupplier cancelled) {
        Path path = file;
        if (path != null) {
            Publisher publisher = Publisher.recording(path, Clock.systemUTC());
            OpenRun recording = publisher.open(new RunInfo(), new RunInfo());
            sync(path);
            sync(path.resolveSibling("."));
            writing = new Writing(
                    path, publisher, recording, Ticker.start("journal", () -> syncNowAndThen(path)), cancelled);
        }
    }

    void describe(RunInfo facts) {
        if (writing != null) {
            writing.recording().describe(facts);
        }
    }

    /** What only tells of the interruption is left out, since the next command makes up for it. */
    void add(SpecificRecord payload) {
        if (writing == null || (isUnfinished(payload) && writing.cancelled().getAsBoolean())) {
            return;
        }
        writing.recording().emit(payload);
        boolean starts = payload instanceof TestStarted started
                ? started.getSubtest() == null
                : EntryMark.in(payload).filter(EntryMark.STARTED::equals).isPresent();
        if (starts) {
            writing.recording().flush();
            // Once the machine has gone down, each start is worth a sync, or the test to blame might never be known.
            if (earlier.hasDied()) {
                sync(writing.file());
            }
        }
    }

    void close() {
        if (writing != null) {
            writing.ticker().close();
            writing.publisher().close();
        }
    }

    private static boolean isUnfinished(SpecificRecord payload) {
        return payload instanceof Verdict verdict
                ? verdict.getSubtest() == null && Statuses.isUnfinished(verdict.getStatus())
                : payload instanceof Notice notice && notice.getSeverity() == Severity.INCOMPLETE;
    }

    private boolean syncNowAndThen(Path path) {
        if (System.nanoTime() - syncedAtNs >= SYNC_INTERVAL.toNanos()) {
            sync(path);
            syncedAtNs = System.nanoTime();
        }
        return false;
    }

    private static void sync(Path path) {
        try {
            Journal.sync(path);
        } catch (IOException e) {
            throw Problems.cannotWrite(path, e);
        }
    }
}
