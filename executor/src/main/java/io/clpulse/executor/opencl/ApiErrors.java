package io.clpulse.executor.opencl;

import io.clpulse.schemas.ErrorCodes;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.CLException;

/** Words for a failed OpenCL call. */
public final class ApiErrors {
    private ApiErrors() {}

    /** As in "clSetKernelArg failed with CL_INVALID_ARG_SIZE". */
    public static String describe(CLException failure) {
        return call(failure) + " failed with " + ErrorCodes.describe(failure.getStatus());
    }

    /** JOCL names it only in its stack trace. */
    public static String call(CLException failure) {
        return Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getClassName().equals(CL.class.getName()))
                .map(StackTraceElement::getMethodName)
                .filter(method -> method.startsWith("cl"))
                .findFirst()
                .orElse("the command");
    }
}
