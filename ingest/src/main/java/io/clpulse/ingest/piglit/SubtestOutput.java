package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a test or one of its subtests printed: the kernel that it ran, and what went wrong. */
final class SubtestOutput {
    static final String SUBTEST = "> Running kernel test:";

    private static final String KERNEL = "Using kernel ";
    private static final String NOT_ENQUEUED = "Could not enqueue ND range kernel: ";
    private static final int LAST_CORE_ERROR = -72;
    private static final Pattern ARGUMENT = Pattern.compile("Argument \\d+: (PASS|FAIL)( \\(.*expected\\))?");
    private static final Pattern COMPLAINT = Pattern.compile(
            "^(?:Expecting |Error at |Failed |Could not |No kernel_name|Invalid configuration|Illegal character"
                    + "|# [Ss]kipping |Trying to run )|Unexpected CL error|\\berror: |: failed\\b");

    private final Excerpt output = Excerpt.ofOutput();
    private final Excerpt complaints = Excerpt.ofMessage();
    private @Nullable String kernel;
    private @Nullable Integer error;
    private @Nullable Status apparent;
    private boolean launched;

    static Optional<String> subtestOpenedBy(String line) {
        return line.startsWith(SUBTEST)
                ? Optional.of(PiglitNames.ofSubtest(line.substring(SUBTEST.length())))
                : Optional.empty();
    }

    void add(String indented) {
        output.add(indented);
        String line = Excerpt.clip(indented.strip());
        Matcher argument = ARGUMENT.matcher(line);
        if (line.startsWith(KERNEL)) {
            kernel = line.substring(KERNEL.length());
        } else if (line.equals("Running the kernel...")) {
            launched = true;
        } else if (line.equals("Validating results...")) {
            seems(Status.PASS);
        } else if (argument.matches()) {
            boolean inverted = argument.group(2) != null;
            seems(argument.group(1).equals("PASS") != inverted ? Status.PASS : Status.FAIL);
        } else if (COMPLAINT.matcher(line).find()) {
            complain(line);
        }
    }

    /** How a subtest seems to have ended, for output that has lost its verdicts. */
    Optional<Status> apparentStatus() {
        return Optional.ofNullable(apparent);
    }

    Optional<Launch> launch(Execution execution) {
        if (!launched) {
            return Optional.empty();
        }
        Launch launch = Execution.launch(execution, Payloads.KERNEL_COMMAND);
        launch.setKernel(kernel);
        launch.setError(error);
        return Optional.of(launch);
    }

    Verdict verdict(Execution execution, Status status) {
        if (status == Status.PASS) {
            return execution.verdict(status);
        }
        Verdict verdict = execution.verdict(status, complaints.text());
        verdict.setOutput(status == Status.SKIP ? null : output.text());
        return verdict;
    }

    Excerpt output() {
        return output;
    }

    private void complain(String line) {
        complaints.add(line.startsWith("# ") ? line.substring(2) : line);
        if (line.startsWith("Failed ") || line.startsWith("Could not ")) {
            seems(Status.FAIL);
        } else if (line.startsWith("No kernel_name")) {
            seems(Status.WARN);
        }
        if (line.startsWith(NOT_ENQUEUED)) {
            Optional<String> name = Optional.of(line.substring(NOT_ENQUEUED.length()));
            IntStream.range(LAST_CORE_ERROR, 0)
                    .filter(code -> ErrorCodes.name(code).equals(name))
                    .forEach(code -> error = code);
        }
    }

    private void seems(Status status) {
        apparent = apparent == null ? status : Statuses.worse(apparent, status);
    }
}
