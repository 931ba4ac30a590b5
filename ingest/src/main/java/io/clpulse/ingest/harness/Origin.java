package io.clpulse.ingest.harness;

import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Tells apart the programs that print one after another in a log, or in one entry of a runner's log. */
public final class Origin {
    private final @Nullable String label;
    private final @Nullable String entryArguments;
    private @Nullable PayloadWatcher watcher;
    private int ordinal = 1;
    private boolean begun;
    private @Nullable String announced;
    private @Nullable String arguments;

    /** Either is null if the log does not show it. */
    public Origin(@Nullable String label, @Nullable String arguments) {
        this.label = label;
        this.entryArguments = arguments;
    }

    /** Takes the arguments of the program that comes next. */
    public void announce(String next) {
        announced = next;
    }

    public void watchBy(PayloadWatcher next) {
        watcher = next;
    }

    /** For a reader that gives a test's verdict only once it sees that nothing more comes. */
    public void stopProgram() {
        if (watcher != null) {
            watcher.programStopped();
        }
    }

    void show(SpecificRecord payload) {
        if (watcher != null) {
            watcher.beforeEmitting(payload);
        }
    }

    /** What follows is another program's. One that showed no test is not counted. */
    public void endProgram() {
        if (watcher != null) {
            watcher.programEnded();
        }
        ordinal += begun ? 1 : 0;
        begun = false;
    }

    /** Null for the first program of a log, since nothing shows yet that another will follow. */
    @Nullable
    String program() {
        begin();
        if (ordinal == 1) {
            return label;
        }
        return label == null ? "program " + ordinal : label + " (program " + ordinal + ")";
    }

    @Nullable
    String arguments() {
        begin();
        return arguments;
    }

    private void begin() {
        if (!begun) {
            begun = true;
            arguments = announced != null ? announced : entryArguments;
            announced = null;
        }
    }
}
