package io.clpulse.cli.execute;

import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of {@code run} and {@code exec} that say when a test runs again. */
final class RerunOptions {
    private static final int DEFAULT_BUDGET_SECONDS = 600;
    private static final int LONGEST_BUDGET_SECONDS = 1_000_000;

    @Option(names = "--retry", paramLabel = "N", description = "Run a failed test up to N more times. Default: 0.")
    int retries;

    @Option(
            names = "--rerun-budget",
            paramLabel = "SECONDS",
            description = "The time in which --fail-on regression may rerun known flakes and tests that look slower,"
                    + " each at most " + RerunPolicy.MAX_EXECUTIONS + " times. 0 turns reruns off. Default: "
                    + DEFAULT_BUDGET_SECONDS + ".")
    double budgetSeconds = DEFAULT_BUDGET_SECONDS;

    int retries() {
        if (retries < 0) {
            throw new InputException("--retry takes 0 or more, not " + retries + ".");
        }
        return retries;
    }

    Duration budget() {
        if (!(budgetSeconds >= 0 && budgetSeconds <= LONGEST_BUDGET_SECONDS)) {
            throw new InputException("--rerun-budget takes seconds from 0 to " + LONGEST_BUDGET_SECONDS + ", not "
                    + budgetSeconds + ".");
        }
        return Duration.ofMillis((long) Math.ceil(budgetSeconds * 1000));
    }
}
