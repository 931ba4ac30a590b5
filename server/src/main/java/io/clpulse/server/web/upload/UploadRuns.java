package io.clpulse.server.web.upload;

import static java.util.Objects.requireNonNull;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.read.Input;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run of each log of one request. A run ends only once the next has begun or the body is over, so that whatever
 * stops the upload, even the server's death, finds an open run to keep from passing.
 */
final class UploadRuns implements AutoCloseable {
    private final Publisher publisher;
    private final RunInfo labels;
    private final Expectations expectations;
    private final @Nullable UploadKey key;
    private final UploadMemory.Share memory;
    private final String attemptId = UUID.randomUUID().toString();
    private final List<UploadedRun> ended = new ArrayList<>();
    private @Nullable Latest latest;
    private Ending ending = Ending.TRUNCATED;

    private record Latest(OpenRun run, String format, RunAggregate counts) {}

    UploadRuns(
            Publisher publisher,
            RunInfo labels,
            Expectations expectations,
            @Nullable UploadKey key,
            UploadMemory.Share memory) {
        this.memory = memory;
        this.publisher = publisher;
        this.labels = labels;
        this.expectations = expectations;
        this.key = key;
    }

    int count() {
        return ended.size() + (latest == null ? 0 : 1);
    }

    /** The log's own labels outrank the request's. */
    void read(Input input, RunInfo own, RunInfo defaults) {
        OpenRun run = begin(input.format().label(), own, defaults);
        ending = input.readInto(expectations.apply(memory.weighing(run)));
    }

    /** Opens an empty run for {@link #cut} to end, or a job would look green without the logs that were lost. */
    void standInForUnread(RunInfo defaults) {
        begin("unknown", new RunInfo(), defaults);
    }

    /** Gives the last run what only the body's end can tell. */
    List<UploadedRun> finish(RunInfo identity) {
        OpenRun last = requireNonNull(latest).run();
        last.describe(identity);
        expectations
                .warnings(last.info().getSelection())
                .forEach(warning -> last.emit(Payloads.notice(Severity.WARNING, warning)));
        endLatest(ending);
        return List.copyOf(ended);
    }

    List<UploadedRun> cut(String reason) {
        requireNonNull(latest).run().emit(Payloads.notice(Severity.INCOMPLETE, "The upload was cut short: " + reason));
        endLatest(Ending.TRUNCATED);
        return List.copyOf(ended);
    }

    @Override
    public void close() {
        try {
            endLatest(Ending.LOST);
        } finally {
            memory.end(List.copyOf(ended));
        }
    }

    private OpenRun begin(String format, RunInfo own, RunInfo defaults) {
        RunInfo given = RunInfos.merge(labels, own);
        if (key != null) {
            given.setProperties(UploadAttempt.properties(key, attemptId, count() + 1, format));
        }
        RunAggregate counts = RunAggregate.countsOnly();
        OpenRun run = publisher.open(given, defaults, counts::add);
        try {
            endLatest(ending);
        } finally {
            latest = new Latest(run, format, counts);
            ending = Ending.TRUNCATED;
        }
        return run;
    }

    private void endLatest(Ending how) {
        Latest last = latest;
        latest = null;
        if (last != null) {
            last.run().finish(how);
            ended.add(new UploadedRun(
                    last.run().id(), last.format(), last.counts().summary()));
        }
    }
}
