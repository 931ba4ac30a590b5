package io.clpulse.executor.opencl;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** Runs one command at a time to its end. A transfer covers what remains in its host buffer. */
public final class CommandQueue {
    private final cl_command_queue queue;
    private final CommandListener listener;

    CommandQueue(cl_command_queue queue, CommandListener listener) {
        this.queue = queue;
        this.listener = listener;
    }

    public CommandStamps launch(Kernel kernel, WorkRange range) {
        long[] offset = array(range.offset());
        long[] global = array(range.global());
        long[] local = array(range.local());
        int dimensions = range.global().size();
        return run(
                Command.launch(kernel, range),
                event -> CL.clEnqueueNDRangeKernel(
                        queue, kernel.handle(), dimensions, offset, global, local, 0, null, event));
    }

    public CommandStamps write(cl_mem buffer, ByteBuffer data) {
        return run(
                Command.transfer("write_buffer", data.remaining()),
                event -> CL.clEnqueueWriteBuffer(
                        queue, buffer, true, 0, data.remaining(), Pointer.toBuffer(data), 0, null, event));
    }

    public CommandStamps read(cl_mem buffer, ByteBuffer data) {
        return run(
                Command.transfer("read_buffer", data.remaining()),
                event -> CL.clEnqueueReadBuffer(
                        queue, buffer, true, 0, data.remaining(), Pointer.toBuffer(data), 0, null, event));
    }

    public CommandStamps copy(cl_mem from, long fromOffset, cl_mem to, long toOffset, long bytes) {
        return run(
                Command.transfer("copy_buffer", bytes),
                event -> CL.clEnqueueCopyBuffer(queue, from, to, fromOffset, toOffset, bytes, 0, null, event));
    }

    public CommandStamps write(Image image, ByteBuffer data) {
        Image.Region all = image.whole();
        Pointer host = pixels(image, data);
        return run(
                Command.transfer("write_image", image.bytes()),
                event -> CL.clEnqueueWriteImage(
                        queue, image.memory(), true, all.origin(), all.extent(), 0, 0, host, 0, null, event));
    }

    public CommandStamps read(Image image, ByteBuffer data) {
        Image.Region all = image.whole();
        Pointer host = pixels(image, data);
        return run(
                Command.transfer("read_image", image.bytes()),
                event -> CL.clEnqueueReadImage(
                        queue, image.memory(), true, all.origin(), all.extent(), 0, 0, host, 0, null, event));
    }

    /** The two regions are of one size. */
    public CommandStamps copy(Image from, Image.Region source, Image to, Image.Region target) {
        return run(
                Command.transfer("copy_image", from.bytes(source)),
                event -> CL.clEnqueueCopyImage(
                        queue,
                        from.memory(),
                        to.memory(),
                        source.origin(),
                        target.origin(),
                        source.extent(),
                        0,
                        null,
                        event));
    }

    public CommandStamps copy(cl_mem from, Image to) {
        Image.Region all = to.whole();
        return run(
                Command.transfer("copy_buffer_to_image", to.bytes()),
                event -> CL.clEnqueueCopyBufferToImage(
                        queue, from, to.memory(), 0, all.origin(), all.extent(), 0, null, event));
    }

    public CommandStamps copy(Image from, cl_mem to) {
        Image.Region all = from.whole();
        return run(
                Command.transfer("copy_image_to_buffer", from.bytes()),
                event -> CL.clEnqueueCopyImageToBuffer(
                        queue, from.memory(), to, all.origin(), all.extent(), 0, 0, null, event));
    }

    private CommandStamps run(Command command, Consumer<cl_event> enqueue) {
        listener.enqueuing(command);
        cl_event event = new cl_event();
        cl_event[] events = {event};
        boolean accepted = false;
        long hostNs;
        try {
            long startNs = System.nanoTime();
            enqueue.accept(event);
            accepted = true;
            CL.clWaitForEvents(1, events);
            hostNs = System.nanoTime() - startNs;
            requireComplete(event);
        } catch (CLException e) {
            listener.failed(e.getStatus(), accepted);
            throw e;
        }
        CommandStamps timing = new CommandStamps(
                stamp(event, CL.CL_PROFILING_COMMAND_QUEUED),
                stamp(event, CL.CL_PROFILING_COMMAND_SUBMIT),
                stamp(event, CL.CL_PROFILING_COMMAND_START),
                stamp(event, CL.CL_PROFILING_COMMAND_END),
                hostNs);
        CL.clReleaseEvent(event);
        listener.finished(timing);
        return timing;
    }

    /** OpenCL 1.0 drivers let the wait succeed, and tell of a failure only here. */
    private static void requireComplete(cl_event event) {
        int[] status = new int[1];
        CL.clGetEventInfo(event, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, Sizeof.cl_int, Pointer.to(status), null);
        if (status[0] < 0) {
            throw new CLException("the command ended abnormally", status[0]);
        }
    }

    private static long stamp(cl_event event, int parameter) {
        long[] value = new long[1];
        try {
            CL.clGetEventProfilingInfo(event, parameter, Sizeof.cl_ulong, Pointer.to(value), null);
            return value[0];
        } catch (CLException e) {
            // Only the profiling suite depends on stamps, and it fails on a missing one.
            return 0;
        }
    }

    /** The driver moves a whole image whatever the size of the host's memory. */
    private static Pointer pixels(Image image, ByteBuffer data) {
        if (data.remaining() != image.bytes()) {
            throw new IllegalArgumentException(
                    "the image holds %d bytes, but its data %d".formatted(image.bytes(), data.remaining()));
        }
        return Pointer.toBuffer(data);
    }

    private static long @Nullable [] array(@Nullable List<Long> sizes) {
        return sizes == null ? null : sizes.stream().mapToLong(Long::longValue).toArray();
    }
}
