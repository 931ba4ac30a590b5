package io.clpulse.server.web.upload;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.Input;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.server.web.http.Refusal;
import org.jspecify.annotations.Nullable;

/** Reads one body into one run. A body that is no log opens no run; one that stops short cannot pass. */
final class Upload {
    private static final String NAME = "upload";

    private final Publisher publisher;
    private final RunInfo labels;
    private final @Nullable Format format;

    /** @param cut why only a part of the body was read, if so */
    record Result(
            String runId,
            Format format,
            RunSummary summary,
            @Nullable Refusal cut) {}

    Upload(Publisher publisher, RunInfo labels, @Nullable Format format) {
        this.publisher = publisher;
        this.labels = labels;
        this.format = format;
    }

    Result read(BodyStream body) {
        try (Input input = open(body)) {
            body.whenQuiet(input::flushLog);
            RunInfo defaults = new RunInfo();
            defaults.setSource(NAME);
            RunAggregate counts = RunAggregate.countsOnly();
            OpenRun run = publisher.open(labels, defaults, counts::add);
            Ending ending = Ending.TRUNCATED;
            Refusal cut;
            try {
                Ending reached = input.readInto(run);
                cut = body.whyCut().orElse(null);
                ending = cut == null ? reached : Ending.TRUNCATED;
            } catch (InputException e) {
                cut = body.whyCut().orElseGet(() -> Refusal.badRequest(Problems.reason(e)));
            } catch (RuntimeException | Error e) {
                run.finish(Ending.LOST);
                throw e;
            }
            if (cut != null) {
                run.emit(Payloads.notice(Severity.INCOMPLETE, "The upload was cut short: " + cut.getMessage()));
            }
            run.finish(ending);
            return new Result(run.id(), input.format(), counts.summary(), cut);
        }
    }

    private Input open(BodyStream body) {
        try {
            return Input.open(body, requireNonNullElse(labels.getSource(), NAME), format);
        } catch (InputException e) {
            throw body.whyCut().orElseGet(() -> Refusal.badRequest(Problems.reason(e)));
        }
    }
}
