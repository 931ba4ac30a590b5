package io.clpulse.processors.run;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a run's events say about the causes of its failures. */
public final class FailureClues {
    private static final int MOST_TESTS = 10_000;
    private static final int BUILDS_LISTED = 5;

    private final Map<String, KernelFinding> findings = new HashMap<>();
    private final Map<String, String> callsAtDeath = new HashMap<>();
    private final Set<String> failedBuilds = new LinkedHashSet<>();

    FailureClues() {}

    void add(Object payload) {
        if (payload instanceof KernelFinding finding && findings.size() < MOST_TESTS) {
            findings.merge(
                    finding.getTest(), finding, (first, later) -> first.getKind() == FindingKind.NONE ? later : first);
        } else if (payload instanceof Verdict verdict
                && verdict.getApiCall() != null
                && callsAtDeath.size() < MOST_TESTS) {
            callsAtDeath.putIfAbsent(verdict.getTest(), verdict.getApiCall());
        } else if (payload instanceof ProgramBuild build
                && build.getError() != null
                && failedBuilds.size() < MOST_TESTS) {
            failedBuilds.add(Excerpts.of(requireNonNullElse(build.getTest(), "(outside tests)")) + ": "
                    + KernelUses.describeFailed(build));
        }
    }

    /** The first that blames something, if any does. */
    public Optional<KernelFinding> findingOf(String test) {
        return Optional.ofNullable(findings.get(test));
    }

    /** The OpenCL call that was in progress when the test crashed or timed out. */
    public Optional<String> callAtDeathOf(String test) {
        return Optional.ofNullable(callsAtDeath.get(test));
    }

    /** A line each, with its test. */
    public List<String> firstFailedBuilds() {
        return failedBuilds.stream().limit(BUILDS_LISTED).toList();
    }

    /** A source counts once in each test. */
    public int failedBuilds() {
        return failedBuilds.size();
    }
}
