package io.clpulse.cli.execute;

import io.clpulse.cli.session.SessionRun;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.RunTarget;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.avro.Ending;
import org.apache.avro.specific.SpecificRecord;

/** Lets the runner write to a session's run. */
record SessionTarget(SessionRun run, Expectations expectations, Rerun command) implements RunTarget {
    @Override
    public void emit(SpecificRecord payload) {
        run.emit(payload);
    }

    @Override
    public boolean skips(String test) {
        return expectations.skips(test);
    }

    @Override
    public String rerun(Entry entry) {
        return command.of(entry);
    }

    @Override
    public boolean hasFailed() {
        return run.hasFailed();
    }

    @Override
    public void finish(Ending ending) {
        run.finish(ending);
    }
}
