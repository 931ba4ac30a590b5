package io.clpulse.executor.capture;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A call, other than a build or a launch, that returned an error or did not return. */
public record CapturedCall(int index, String call, @Nullable CapturedDevice device, Ending ending, Request request)
        implements CapturedStep {

    /** What it takes to make the call again, alone. */
    public sealed interface Request extends Serializable {}

    /** A context on the step's device. */
    public record NewContext() implements Request {}

    /** The properties are CL_QUEUE_ bits. */
    public record NewQueue(long properties) implements Request {}

    /** The flags are CL_MEM_ bits. */
    public record NewBuffer(long flags, long size, boolean hasHostPointer) implements Request {}

    /** The name is null for clCreateKernelsInProgram. */
    public record NewKernel(
            CapturedProgram program, @Nullable String kernel) implements Request {}

    /** The argument is a value, a size of local memory, a sampler, or a buffer of which only the size counts. */
    public record SetArgument(CapturedProgram program, String kernel, int position, CapturedArgument argument)
            implements Request {}

    /** It depends on more than was recorded. */
    public record Unrepeatable() implements Request {}
}
