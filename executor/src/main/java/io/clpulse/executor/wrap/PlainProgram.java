package io.clpulse.executor.wrap;

import io.clpulse.executor.host.ShellWords;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program whose output shows no harness is one test, judged by its exit status. */
final class PlainProgram {
    /** Automake's and Meson's convention. */
    private static final int SKIPPED = 77;

    private static final int EXCERPT_CHARACTERS = 4000;

    /** GoogleTest and the CTS answer a mistyped option with their usage and status 0. */
    private static final List<String> USAGE = List.of("tests written using Google Test", "[<test name>*]");

    private PlainProgram() {}

    static Verdict verdict(Program program, Exit exit, String inFlight, @Nullable String output, long durationNs) {
        Verdict verdict = Payloads.verdict(program.name(), null, 1, status(exit));
        verdict.setDurationNs(durationNs);
        if (!program.arguments().isEmpty()) {
            verdict.setParameters(ShellWords.join(program.arguments()));
        }
        if (verdict.getStatus() != Status.PASS) {
            verdict.setMessage("the program " + exit.describe() + inFlight);
        } else if (isHarness(program, output)) {
            verdict.setStatus(Status.NOT_RUN);
            verdict.setMessage("the program exited with status 0, but reported no test; check its options");
        }
        if (verdict.getStatus() != Status.PASS) {
            verdict.setOutput(excerpt(output));
        }
        return verdict;
    }

    static @Nullable String excerpt(@Nullable String output) {
        return output == null ? null : output.substring(Math.max(0, output.length() - EXCERPT_CHARACTERS));
    }

    private static Status status(Exit exit) {
        if (!(exit instanceof Exit.Returned returned)) {
            return exit.interruptedTest();
        }
        return switch (returned.status()) {
            case 0 -> Status.PASS;
            case SKIPPED -> Status.SKIP;
            default -> Status.FAIL;
        };
    }

    private static boolean isHarness(Program program, @Nullable String output) {
        return program.arguments().stream().anyMatch(word -> word.startsWith("--gtest_"))
                || (output != null && USAGE.stream().anyMatch(output::contains));
    }
}
