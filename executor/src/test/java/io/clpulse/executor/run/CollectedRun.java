package io.clpulse.executor.run;

import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/** A run kept in memory. Its expectations skip the test named "unwanted". */
final class CollectedRun implements RunTarget {
    private final CollectingSink sink = new CollectingSink();
    private final Consumer<Verdict> onVerdict;
    private volatile Ending ending;

    CollectedRun() {
        this(verdict -> {});
    }

    CollectedRun(Consumer<Verdict> onVerdict) {
        this.onVerdict = onVerdict;
    }

    <T> List<T> all(Class<T> type) {
        return sink.all(type);
    }

    /** Each as in "pass test/subtest". */
    List<String> verdicts() {
        return all(Verdict.class).stream()
                .map(verdict -> Names.of(verdict.getStatus()) + " " + name(verdict))
                .toList();
    }

    Verdict verdict(String name) {
        return all(Verdict.class).stream()
                .filter(verdict -> name(verdict).equals(name))
                .findFirst()
                .orElseThrow();
    }

    Ending ending() {
        return ending;
    }

    Outcome outcome() {
        return sink.outcome(ending);
    }

    @Override
    public void emit(SpecificRecord payload) {
        sink.emit(payload);
        if (payload instanceof Verdict verdict) {
            onVerdict.accept(verdict);
        }
    }

    @Override
    public boolean skips(String test) {
        return test.equals("unwanted");
    }

    @Override
    public String rerun(Entry entry) {
        return "again " + entry.test().name();
    }

    @Override
    public boolean hasFailed() {
        return sink.outcome(Ending.COMPLETED) == Outcome.FAILED;
    }

    @Override
    public void finish(Ending how) {
        ending = how;
    }

    private static String name(Verdict verdict) {
        return verdict.getTest() + (verdict.getSubtest() == null ? "" : "/" + verdict.getSubtest());
    }
}
