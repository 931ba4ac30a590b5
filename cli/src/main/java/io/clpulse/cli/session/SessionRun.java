package io.clpulse.cli.session;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Summary;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** One run of a command, with the expectation files applied. Any thread may call it. */
public final class SessionRun implements RunSink {
    private final OpenRun run;
    private final RunSink sink;
    private final boolean sendsEvidence;
    private final RunAggregate aggregate;

    /** The run adds its events to the aggregate while it holds its own lock. */
    SessionRun(OpenRun run, Expectations expectations, boolean sendsEvidence, RunAggregate aggregate) {
        this.sendsEvidence = sendsEvidence;
        this.run = run;
        this.sink = expectations.apply(run);
        this.aggregate = aggregate;
    }

    public String id() {
        return run.id();
    }

    /** The run's facts so far, with the user's labels. */
    public RunInfo info() {
        return run.info();
    }

    @Override
    public void describe(RunInfo facts) {
        sink.describe(facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        if (sendsEvidence && payload instanceof EvidenceChunk chunk) {
            sink.emit(EvidenceChunk.newBuilder(chunk).setSendable(true).build());
        } else {
            sink.emit(payload);
        }
    }

    /** Makes what was emitted outlive this process now, rather than within the next 20 ms. */
    public void flush() {
        run.flush();
    }

    /** Whether the run would fail if it ended now. */
    public boolean hasFailed() {
        synchronized (run) {
            return aggregate.hasFailed();
        }
    }

    /** Ends the run. The first ending stands. */
    public void finish(Ending ending) {
        run.finish(ending);
    }

    /** The summary that the run would have if it completed now. */
    List<Summary> snapshot() {
        synchronized (run) {
            return SummaryParts.snapshot(run.id(), aggregate);
        }
    }

    /** For reading once the run has ended. */
    RunAggregate aggregate() {
        return aggregate;
    }
}
