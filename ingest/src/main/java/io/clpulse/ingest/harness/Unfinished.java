package io.clpulse.ingest.harness;

import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;

/** The verdict of a test whose harness never gave one. */
public final class Unfinished {
    private Unfinished() {}

    public static Verdict verdict(Execution execution, Status fate, Excerpt output) {
        String message =
                switch (fate) {
                    case CRASH -> "the program died during this test";
                    case TIMEOUT -> "the program ran out of time during this test";
                    default -> "the output ends before this test's verdict";
                };
        Verdict verdict = execution.verdict(fate, message);
        verdict.setOutput(output.text());
        return verdict;
    }
}
