package io.clpulse.ingest.harness;

import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;

/** The verdict of a test whose harness never gave one. */
public final class Unfinished {
    private Unfinished() {}

    public static Verdict verdict(Execution execution, Status fate, Excerpt output) {
        Verdict verdict = execution.verdict(fate, message(fate));
        verdict.setOutput(output.text());
        return verdict;
    }

    public static boolean isSuch(Verdict verdict) {
        return message(verdict.getStatus()).equals(verdict.getMessage());
    }

    /** Adds the words that tell what stopped the program. A fate that its runner stated stands. */
    public static void explain(Verdict verdict, Status fate, String words) {
        verdict.setStatus(verdict.getStatus() == Status.INCOMPLETE ? fate : verdict.getStatus());
        verdict.setMessage(message(verdict.getStatus()) + ": " + words);
    }

    private static String message(Status fate) {
        return switch (fate) {
            case CRASH -> "the program died during this test";
            case TIMEOUT -> "the program ran out of time during this test";
            default -> "the output ends before this test's verdict";
        };
    }
}
