package io.clpulse.executor.opencl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** A context on one device, with an in-order profiling queue. It uses OpenCL 1.1 calls, which every driver has. */
public final class DeviceContext implements AutoCloseable {
    private final Device device;
    private final cl_device_id deviceId;
    private final cl_context context;
    private final cl_command_queue queue;
    private final List<Allocations> lasting = new ArrayList<>();
    private final Map<cl_program, String> buildIds = new HashMap<>();
    private final Map<String, cl_program> sharedPrograms = new HashMap<>();

    @SuppressWarnings("deprecation")
    DeviceContext(Device device, cl_platform_id platformId, cl_device_id deviceId) {
        cl_context_properties properties = new cl_context_properties();
        properties.addProperty(CL.CL_CONTEXT_PLATFORM, platformId);
        this.device = device;
        this.deviceId = deviceId;
        this.context = CL.clCreateContext(properties, 1, new cl_device_id[] {deviceId}, null, null, null);
        this.queue = CL.clCreateCommandQueue(context, deviceId, CL.CL_QUEUE_PROFILING_ENABLE, null);
    }

    public Device device() {
        return device;
    }

    public cl_context handle() {
        return context;
    }

    public cl_device_id deviceId() {
        return deviceId;
    }

    public cl_command_queue queueHandle() {
        return queue;
    }

    /** A new scope for OpenCL objects, which reports how long each of its builds took. */
    public Allocations allocations(LongConsumer buildTimesNs) {
        return allocations(buildTimesNs, step -> {});
    }

    /** The same, which also reports what each build was and how it ended. */
    public Allocations allocations(LongConsumer buildTimesNs, Consumer<BuildStep> builds) {
        return new Allocations(context, deviceId, buildTimesNs, builds, buildIds);
    }

    public CommandQueue queue(CommandListener listener) {
        return new CommandQueue(queue, listener);
    }

    /** A program that many tests use as a tool, built once and kept as long as the context. */
    public cl_program sharedProgram(String source, Consumer<BuildStep> builds) {
        return sharedPrograms.computeIfAbsent(source, text -> {
            Allocations own = allocations(buildNs -> {}, builds);
            lasting.add(own);
            return own.programFromSource(text, "");
        });
    }

    @Override
    public void close() {
        lasting.forEach(Allocations::close);
        CL.clReleaseCommandQueue(queue);
        CL.clReleaseContext(context);
    }
}
