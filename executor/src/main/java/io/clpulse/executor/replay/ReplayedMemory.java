package io.clpulse.executor.replay;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedArgument.Pixels;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.opencl.DeviceContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_buffer_region;
import org.jocl.cl_command_queue;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** One captured memory object on a worker's device, with the sub-buffers and images that lead to it. */
final class ReplayedMemory implements AutoCloseable {
    private static final int GUARD_BYTES = 4096;
    private static final long SMALLEST_CONSTANT_LIMIT = 64 << 10;
    private static final long ACCESS = CL.CL_MEM_READ_WRITE | CL.CL_MEM_READ_ONLY | CL.CL_MEM_WRITE_ONLY;
    private static final long[] ORIGIN = {0, 0, 0};

    private final DeviceContext context;
    private final CapturedMemory captured;
    private final int size;
    private final byte[] before;
    private final byte[] transfer;
    private final Deque<cl_mem> handles = new ArrayDeque<>();
    private byte @Nullable [] after;
    private @Nullable Pointer shared;
    private long @Nullable [] region;
    private byte fill;

    ReplayedMemory(DeviceContext context, CapturedMemory captured, boolean guarded) throws IOException {
        this.context = context;
        this.captured = captured;
        this.before = requireNonNull(captured.before()).read();
        this.size = before.length;
        // A guard must not push a constant buffer past what a device takes.
        boolean room = size > SMALLEST_CONSTANT_LIMIT || size + GUARD_BYTES <= SMALLEST_CONSTANT_LIMIT;
        boolean guard = guarded && room && captured.kind() != CapturedMemory.Kind.IMAGE;
        this.transfer = new byte[size + (guard ? GUARD_BYTES : 0)];
    }

    cl_mem buffer(CapturedArgument.Buffer argument) {
        return argument.subBuffer() ? part(argument.offset(), argument.size()) : whole();
    }

    Pointer pointer(long offset) {
        if (shared == null) {
            shared = CL.clSVMAlloc(context.handle(), CL.CL_MEM_READ_WRITE, transfer.length, 0);
            if (shared == null) {
                throw new ReplayedPrograms.Halt(new ReplayResult.Impossible("clSVMAlloc fails"));
            }
        }
        // JOCL maps only the pointer that it returned, not one derived from it.
        return offset == 0 ? shared : shared.withByteOffset(offset);
    }

    cl_mem image(Pixels pixels) {
        if (region != null) {
            return handles.getLast();
        }
        cl_image_format format = new cl_image_format();
        format.image_channel_order = pixels.channelOrder();
        format.image_channel_data_type = pixels.channelType();
        cl_image_desc shape = new cl_image_desc();
        shape.image_type = pixels.type();
        shape.image_width = pixels.width();
        shape.image_height = pixels.height();
        shape.image_depth = pixels.depth();
        shape.image_array_size = pixels.arraySize();
        if (captured.kind() == CapturedMemory.Kind.IMAGE) {
            region = pixels.type() == CL.CL_MEM_OBJECT_IMAGE1D_ARRAY
                    ? new long[] {pixels.width(), pixels.arraySize(), 1}
                    : new long[] {
                        pixels.width(),
                        Math.max(pixels.height(), 1),
                        Math.max(Math.max(pixels.depth(), pixels.arraySize()), 1)
                    };
        } else {
            shape.image_row_pitch = pixels.rowPitch();
            shape.buffer = pixels.offset() == 0 ? whole() : part(pixels.offset(), size - pixels.offset());
        }
        return keep(CL.clCreateImage(context.handle(), captured.flags() & ACCESS, format, shape, null, null));
    }

    /** Gives it the captured content, and its guard this byte. */
    void restore(byte guard) {
        fill = guard;
        System.arraycopy(before, 0, transfer, 0, size);
        Arrays.fill(transfer, size, transfer.length, guard);
        cl_command_queue queue = context.queueHandle();
        Pointer host = Pointer.to(transfer);
        if (region != null) {
            CL.clEnqueueWriteImage(queue, handles.getLast(), true, ORIGIN, region, 0, 0, host, 0, null, null);
        } else if (captured.kind() == CapturedMemory.Kind.SVM) {
            mapped(CL.CL_MAP_WRITE, view -> view.put(transfer));
        } else {
            CL.clEnqueueWriteBuffer(queue, whole(), true, 0, transfer.length, host, 0, null, null);
        }
    }

    /** What it holds now. Only a content that the capture lacks is written to a file. */
    CapturedBytes fetch(ReplayFiles files) throws IOException {
        cl_command_queue queue = context.queueHandle();
        Pointer host = Pointer.to(transfer);
        if (region != null) {
            CL.clEnqueueReadImage(queue, handles.getLast(), true, ORIGIN, region, 0, 0, host, 0, null, null);
        } else if (captured.kind() == CapturedMemory.Kind.SVM) {
            mapped(CL.CL_MAP_READ, view -> view.get(transfer));
        } else {
            CL.clEnqueueReadBuffer(queue, whole(), true, 0, transfer.length, host, 0, null, null);
        }
        if (holds(before)) {
            return requireNonNull(captured.before());
        }
        if (captured.after() != null) {
            after = after == null ? captured.after().read() : after;
            if (holds(after)) {
                return captured.after();
            }
        }
        return files.store(Arrays.copyOf(transfer, size));
    }

    /** Whether the last fetch found its guard changed. */
    boolean wasOverrun() {
        for (int at = size; at < transfer.length; at++) {
            if (transfer[at] != fill) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        handles.forEach(CL::clReleaseMemObject);
        if (shared != null) {
            CL.clSVMFree(context.handle(), shared);
        }
    }

    private void mapped(long access, Consumer<ByteBuffer> use) {
        cl_command_queue queue = context.queueHandle();
        CL.clEnqueueSVMMap(queue, true, access, pointer(0), transfer.length, 0, null, null);
        use.accept(pointer(0).getByteBuffer(0, transfer.length));
        CL.clEnqueueSVMUnmap(queue, pointer(0), 0, null, null);
        CL.clFinish(queue);
    }

    private boolean holds(byte[] content) {
        return Arrays.equals(transfer, 0, size, content, 0, content.length);
    }

    private cl_mem whole() {
        if (!handles.isEmpty()) {
            return handles.getLast();
        }
        long access = captured.flags() & ACCESS;
        return keep(
                captured.kind() == CapturedMemory.Kind.SVM
                        ? CL.clCreateBuffer(
                                context.handle(), access | CL.CL_MEM_USE_HOST_PTR, transfer.length, pointer(0), null)
                        : CL.clCreateBuffer(context.handle(), access, transfer.length, null, null));
    }

    private cl_mem part(long offset, long bytes) {
        return keep(CL.clCreateSubBuffer(
                whole(), 0, CL.CL_BUFFER_CREATE_TYPE_REGION, new cl_buffer_region(offset, bytes), null));
    }

    private cl_mem keep(cl_mem handle) {
        handles.push(handle);
        return handle;
    }
}
