package io.clpulse.processors.run;

import static java.util.Objects.requireNonNull;

import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.KernelUse;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.ProgramBuild;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For each test of a run, the names of its kernels and of the builds and calls that failed in it. */
public final class KernelUses {
    public static final KernelUse NONE = new KernelUse(List.of(), List.of(), List.of());

    private static final int MOST_KERNELS = 256;
    private static final int MOST_FAILURES = 8;
    private static final int MOST_NAMES_IN_A_RUN = 1_000_000;
    private static final int LONGEST_NAME = 200;
    private static final int HASH_DIGITS = 12;

    private final Map<@Nullable String, KernelUse> byTest = new HashMap<>();
    private int names;
    private boolean launchedInATest;

    KernelUses() {}

    void add(Launch launch) {
        String kernel = launch.getKernel();
        if (kernel == null || isFull()) {
            return;
        }
        KernelUse use = open(launch.getTest());
        launchedInATest |= launch.getTest() != null;
        Integer error = launch.getError();
        if (error != null) {
            addFailure(
                    use.getFailedCalls(),
                    "a launch of %s failed with %s".formatted(cut(kernel), ErrorCodes.describe(error)));
            return;
        }
        List<String> kernels = use.getKernels();
        int found = Collections.binarySearch(kernels, cut(kernel));
        if (found < 0) {
            kernels.add(-found - 1, cut(kernel));
            if (kernels.size() > MOST_KERNELS) {
                kernels.remove(MOST_KERNELS);
            } else {
                names++;
            }
        }
    }

    void add(ProgramBuild build) {
        if (build.getError() != null && !isFull()) {
            addFailure(open(build.getTest()).getFailedBuilds(), describeFailed(build));
        }
    }

    void add(ApiError error) {
        if (!isFull()) {
            addFailure(
                    open(error.getTest()).getFailedCalls(),
                    cut(error.getApiCall()) + " failed with " + cut(error.getErrorName()));
        }
    }

    /** False when there was no room for all, or no launch could be given to a test. */
    boolean tellsTestsApart() {
        return !isFull() && (launchedInATest || of(null).getKernels().isEmpty());
    }

    /** Null stands for all that is outside the tests. */
    KernelUse of(@Nullable String test) {
        KernelUse use = byTest.get(test);
        return use == null
                ? NONE
                : new KernelUse(
                        List.copyOf(use.getKernels()),
                        List.copyOf(use.getFailedBuilds()),
                        List.copyOf(use.getFailedCalls()));
    }

    /** The source and not the build's id, so that one kernel that fails under several options is one cause. */
    static String describeFailed(ProgramBuild build) {
        String hash = build.getSourceHash();
        return cut(build.getApiCall()) + " failed with " + ErrorCodes.describe(requireNonNull(build.getError()))
                + (hash == null ? "" : " on source " + hash.substring(0, Math.min(hash.length(), HASH_DIGITS)));
    }

    private boolean isFull() {
        return names >= MOST_NAMES_IN_A_RUN;
    }

    private KernelUse open(@Nullable String test) {
        return byTest.computeIfAbsent(
                test, absent -> new KernelUse(new ArrayList<>(1), new ArrayList<>(0), new ArrayList<>(0)));
    }

    private void addFailure(List<String> failures, String text) {
        if (failures.size() < MOST_FAILURES && !failures.contains(text)) {
            failures.add(text);
            names++;
        }
    }

    private static String cut(String name) {
        return name.length() <= LONGEST_NAME
                ? name
                : name.substring(0, LONGEST_NAME - (Character.isLowSurrogate(name.charAt(LONGEST_NAME)) ? 1 : 0))
                        + "..." + Integer.toHexString(name.hashCode());
    }
}
