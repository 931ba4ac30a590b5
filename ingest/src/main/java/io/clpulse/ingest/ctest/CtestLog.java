package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Status;
import java.util.function.Function;
import java.util.function.Predicate;

/** What CTest writes: its console and its LastTest.log, which a CI job may print one after the other. */
public final class CtestLog implements LineReader {
    private final Results results;
    private final CtestEntries entries;
    private final CtestConsole console;
    private final LastTestLog lastTest;
    private boolean inLastTest;

    /** The function gives a reader for the output of one process. */
    public CtestLog(Results results, Function<Results, LineReader> readers) {
        this.results = results;
        this.entries = new CtestEntries(results, readers);
        this.console = new CtestConsole(results, entries);
        this.lastTest = new LastTestLog(results, entries);
    }

    /** The predicate tells the first line of a harness. */
    public static boolean opens(String line, Predicate<String> opensHarness) {
        return CtestConsole.opens(line, opensHarness) || LastTestLog.opens(line);
    }

    @Override
    public void read(String line) {
        if (!inLastTest && LastTestLog.opens(line)) {
            console.endInvocation();
            inLastTest = true;
        }
        if (inLastTest) {
            lastTest.read(line);
            inLastTest = !lastTest.hasEnded();
            if (!inLastTest) {
                console.standBy();
            }
        } else {
            console.read(line);
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return !inLastTest && console.isIdle();
    }

    @Override
    public boolean hasEnded() {
        return !inLastTest && console.hasEnded();
    }

    @Override
    public boolean claims(String line) {
        return true;
    }

    @Override
    public boolean finish(Status fate) {
        if (inLastTest) {
            lastTest.cutOff();
        } else {
            console.endInvocation();
        }
        results.facts().harness("ctest", "ctest");
        return entries.finish();
    }
}
