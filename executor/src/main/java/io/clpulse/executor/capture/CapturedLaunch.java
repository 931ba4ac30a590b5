package io.clpulse.executor.capture;

import io.clpulse.executor.opencl.WorkRange;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's launch.
 *
 * @param number its place among the capture's launches, from 0
 * @param program null only if it is omitted
 * @param memory each object once, however many arguments lead to it
 * @param omitted why it cannot be replayed, as in "it waits on a user event"; null if it can
 * @param durationNs from the call until the kernel's end; 0 if that was not seen
 */
public record CapturedLaunch(
        int index,
        String call,
        @Nullable CapturedDevice device,
        Ending ending,
        int number,
        @Nullable CapturedProgram program,
        String kernel,
        WorkRange range,
        List<Parameter> parameters,
        List<CapturedMemory> memory,
        @Nullable String omitted,
        long durationNs)
        implements CapturedStep {

    /** Many drivers tell the declaration only for a program that was built with -cl-kernel-arg-info. */
    public record Parameter(
            CapturedArgument argument, @Nullable Declaration declaration) implements Serializable {}

    /**
     * The answers of clGetKernelArgInfo.
     *
     * @param type as in "float4*", or a typedef's name
     * @param address a CL_KERNEL_ARG_ADDRESS_ constant
     * @param access a CL_KERNEL_ARG_ACCESS_ constant
     * @param qualifiers CL_KERNEL_ARG_TYPE_ bits
     */
    public record Declaration(String name, String type, int address, int access, long qualifiers)
            implements Serializable {}
}
