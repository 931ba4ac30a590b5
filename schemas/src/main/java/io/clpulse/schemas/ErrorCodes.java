package io.clpulse.schemas;

import java.util.List;
import java.util.Optional;

/** The names of OpenCL's error codes. */
public final class ErrorCodes {
    private static final int FIRST_INVALID = 30;
    private static final int PLATFORM_NOT_FOUND = -1001;

    /** From code 0 downwards. */
    private static final List<String> RUNTIME = List.of("""
            SUCCESS DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE
            OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH
            IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET
            EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE
            LINK_PROGRAM_FAILURE DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE""".split("\\s+"));

    /** From code -30 downwards. */
    private static final List<String> INVALID = List.of("""
            VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT
            IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME
            KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE
            WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL
            GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT
            PIPE_SIZE DEVICE_QUEUE SPEC_ID""".split("\\s+"));

    private ErrorCodes() {}

    /** As in CL_OUT_OF_RESOURCES for -5; empty for a number that OpenCL does not define. */
    public static Optional<String> name(int code) {
        long index = -(long) code;
        if (index >= 0 && index < RUNTIME.size()) {
            return Optional.of("CL_" + RUNTIME.get((int) index));
        }
        if (index >= FIRST_INVALID && index < FIRST_INVALID + INVALID.size()) {
            return Optional.of("CL_INVALID_" + INVALID.get((int) index - FIRST_INVALID));
        }
        return code == PLATFORM_NOT_FOUND ? Optional.of("CL_PLATFORM_NOT_FOUND_KHR") : Optional.empty();
    }

    /** The name, or the number where there is none. */
    public static String describe(int code) {
        return name(code).orElse("OpenCL error " + code);
    }
}
