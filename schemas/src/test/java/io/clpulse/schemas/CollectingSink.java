package io.clpulse.schemas;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** Keeps a run in memory, for tests of whatever produces one. */
public final class CollectingSink implements RunSink {
    private final List<SpecificRecord> payloads = new ArrayList<>();
    private RunInfo info = new RunInfo();

    @Override
    public synchronized void describe(RunInfo facts) {
        info = RunInfos.merge(info, facts);
    }

    @Override
    public synchronized void emit(SpecificRecord payload) {
        payloads.add(payload);
    }

    public synchronized RunInfo info() {
        return info;
    }

    public synchronized <T> List<T> all(Class<T> type) {
        return payloads.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public Outcome outcome(Ending ending) {
        OutcomeRule rule = new OutcomeRule();
        all(Verdict.class).forEach(rule::add);
        all(Notice.class).forEach(rule::add);
        return rule.outcome(ending);
    }
}
