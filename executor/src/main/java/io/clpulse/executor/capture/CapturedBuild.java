package io.clpulse.executor.capture;

import org.jspecify.annotations.Nullable;

/** A call of clBuildProgram, clCompileProgram or clLinkProgram. The log is null if it is empty or was not reached. */
public record CapturedBuild(
        int index,
        String call,
        @Nullable CapturedDevice device,
        Ending ending,
        CapturedProgram program,
        @Nullable CapturedBytes log)
        implements CapturedStep {}
