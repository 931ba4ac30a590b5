package io.clpulse.processors.history;

import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.schemas.avro.FailureText;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What history keeps of how one test failed in one run. */
public record Failure(Set<Long> causes, Company company) {
    /** How the rest of the test's program did. */
    public enum Company {
        /** Something passed, so the program ran and its failures are its tests' own. */
        PASSES,
        /** The program is this one test, which may stand for any number that are not read. */
        ALONE,
        /** Several tests failed and none passed, as under a dead driver. */
        FAILURES;

        /** Given the number of the program's tests that failed, subtests aside. */
        public static Company of(boolean nothingPassed, long failedTests) {
            if (!nothingPassed) {
                return PASSES;
            }
            return failedTests > 1 ? FAILURES : ALONE;
        }
    }

    /** Of a failure whose text history does not keep. */
    static final Failure UNTOLD = new Failure(Set.of(0L), Company.PASSES);

    public static Failure of(List<FailureText> texts, @Nullable String arguments, Company company) {

        return new Failure(
                Set.copyOf(texts.stream()
                        .map(text -> FailureSignature.causeOf(
                                text.getStatus(), text.getMessage(), text.getLocation(), arguments))
                        .toList()),
                company);
    }
}
