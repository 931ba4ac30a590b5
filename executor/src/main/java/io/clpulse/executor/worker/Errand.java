package io.clpulse.executor.worker;

import io.clpulse.executor.opencl.DeviceContext;
import java.io.Serializable;
import java.util.function.Supplier;

/** Work for a worker that is no test, and has one answer. */
public interface Errand extends Serializable {
    /** Runs in the worker. The context is made when first asked for, which can fail, and then kept. */
    Serializable run(Supplier<DeviceContext> context);

    /** An errand for the device with this index. */
    record Order(int device, Errand errand) implements Serializable {}
}
