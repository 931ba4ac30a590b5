package io.clpulse.ingest.read;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Keeps what is read while the format is being found, until there is a run to take it. */
final class HeldSink implements RunSink {
    private final List<Consumer<RunSink>> held = new ArrayList<>();
    private @Nullable RunSink target;

    void release(RunSink sink) {
        target = sink;
        held.forEach(call -> call.accept(sink));
        held.clear();
    }

    @Override
    public void describe(RunInfo facts) {
        pass(sink -> sink.describe(facts));
    }

    @Override
    public void emit(SpecificRecord payload) {
        pass(sink -> sink.emit(payload));
    }

    private void pass(Consumer<RunSink> call) {
        if (target == null) {
            held.add(call);
        } else {
            call.accept(target);
        }
    }
}
