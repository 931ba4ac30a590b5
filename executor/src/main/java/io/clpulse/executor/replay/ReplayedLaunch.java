package io.clpulse.executor.replay;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.opencl.Allocations;
import io.clpulse.executor.opencl.BuildException;
import io.clpulse.executor.opencl.DeviceContext;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.replay.ReplayResult.Finished;
import io.clpulse.executor.replay.ReplayResult.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** A captured launch, set up on a worker's device. Its repeats use the same objects, so addresses stay the same. */
final class ReplayedLaunch implements AutoCloseable {
    private static final byte[] FILLS = {0x5a, (byte) 0xa7};
    private static final long SOILED_LOCAL_BYTES = 256 << 10;
    private static final long SOILING_GROUPS_PER_UNIT = 16;
    private static final String SOIL = """
            kernel void clpulse_soil(local volatile uint *shared, int words, int fill) {
                volatile uint own[1024];
                for (int i = 0; i < 1024; i++) own[i] = fill;
                for (int i = 0; i < words; i++) shared[i] = own[i % 1024];
            }
            """;

    private final DeviceContext context;
    private final Allocations objects;
    private final List<ReplayedMemory> memory = new ArrayList<>();

    ReplayedLaunch(DeviceContext context) {
        this.context = context;
        this.objects = context.allocations(step -> {});
    }

    Finished run(ReplayedPrograms programs, CapturedLaunch launch, Regimen regimen, ReplayFiles files)
            throws IOException {
        Kernel kernel = objects.kernel(programs.executable(requireNonNull(launch.program())), launch.kernel());
        for (CapturedMemory captured : launch.memory()) {
            memory.add(new ReplayedMemory(context, captured, regimen.guarded()));
        }
        for (int position = 0; position < launch.parameters().size(); position++) {
            set(kernel, position, launch.parameters().get(position).argument());
        }
        List<Sample> samples = new ArrayList<>();
        Set<Integer> overrun = new HashSet<>();
        long endNs = System.nanoTime() + regimen.time().toNanos();
        int done = 0;
        boolean soiling = regimen.soiled();
        do {
            byte fill = FILLS[regimen.soiled() ? done % FILLS.length : 0];
            memory.forEach(each -> each.restore(fill));
            soiling = soiling && soil(fill);
            enqueue(kernel, launch.range());
            Sample sample = new Sample(fetch(files, overrun), regimen.soiled() ? fill & 0xff : Sample.UNKNOWN_FILL);
            if (regimen.soiled() || !samples.contains(sample)) {
                samples.add(sample);
            }
        } while (++done < regimen.launches()
                && (regimen.soiled() || (samples.size() == 1 && System.nanoTime() - endNs < 0)));
        return new Finished(samples, done, overrun);
    }

    /** For an argument that leads to no captured memory, too. */
    void set(Kernel kernel, int position, CapturedArgument argument) {
        if (argument instanceof CapturedArgument.Value value) {
            kernel.value(position, ByteBuffer.wrap(value.bytes()));
        } else if (argument instanceof CapturedArgument.Local local) {
            kernel.local(position, local.size());
        } else if (argument instanceof CapturedArgument.Buffer buffer) {
            kernel.memory(
                    position,
                    memory.isEmpty()
                            ? objects.buffer(buffer.size())
                            : memory.get(buffer.memory()).buffer(buffer));
        } else if (argument instanceof CapturedArgument.SvmPointer pointer) {
            Pointer address = memory.get(pointer.memory()).pointer(pointer.offset());
            CL.clSetKernelArgSVMPointer(kernel.handle(), position, address);
        } else if (argument instanceof CapturedArgument.Pixels pixels) {
            kernel.memory(position, memory.get(pixels.memory()).image(pixels));
        } else if (argument instanceof CapturedArgument.Sampler sampler) {
            kernel.sampler(position, objects.sampler(sampler.normalized(), sampler.addressing(), sampler.filter()));
        } else {
            kernel.memory(position, null);
        }
    }

    Allocations objects() {
        return objects;
    }

    @Override
    public void close() {
        objects.close();
        memory.forEach(ReplayedMemory::close);
    }

    private List<CapturedBytes> fetch(ReplayFiles files, Set<Integer> overrun) throws IOException {
        List<CapturedBytes> outputs = new ArrayList<>();
        for (ReplayedMemory each : memory) {
            CapturedBytes content = each.fetch(files);
            if (each.wasOverrun()) {
                overrun.add(outputs.size());
            }
            outputs.add(content);
        }
        return outputs;
    }

    /** Leaves this byte where the next kernel finds its uninitialised variables. False if the driver refuses. */
    private boolean soil(byte fill) {
        long available = Long.parseLong(context.device().properties().getOrDefault("local_memory_bytes", "16384"));
        // Some drivers keep a little of it for themselves.
        long bytes = Math.min(available - 64, SOILED_LOCAL_BYTES);
        long groups = context.device().limits().computeUnits() * SOILING_GROUPS_PER_UNIT;
        try (Allocations scope = context.allocations(step -> {})) {
            Kernel kernel = scope.kernel(context.sharedProgram(SOIL, step -> {}), "clpulse_soil")
                    .local(0, bytes)
                    .value(1, (int) (bytes / Integer.BYTES))
                    .value(2, (fill & 0xff) * 0x01010101);
            enqueue(kernel, new WorkRange(List.of(groups), List.of(1L), null));
            return true;
        } catch (BuildException | CLException | ReplayedPrograms.Halt refused) {
            return false;
        }
    }

    private void enqueue(Kernel kernel, WorkRange range) {
        cl_event event = new cl_event();
        CL.clEnqueueNDRangeKernel(
                context.queueHandle(),
                kernel.handle(),
                range.global().size(),
                sizes(range.offset()),
                sizes(range.global()),
                sizes(range.local()),
                0,
                null,
                event);
        try {
            CL.clWaitForEvents(1, new cl_event[] {event});
        } catch (CLException e) {
            int[] status = new int[1];
            CL.clGetEventInfo(event, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, Sizeof.cl_int, Pointer.to(status), null);
            throw new ReplayedPrograms.Halt(
                    new ReplayResult.Refused("clWaitForEvents", status[0] < 0 ? status[0] : e.getStatus(), ""));
        } finally {
            CL.clReleaseEvent(event);
        }
    }

    private static long @Nullable [] sizes(@Nullable List<Long> sizes) {
        return sizes == null ? null : sizes.stream().mapToLong(Long::longValue).toArray();
    }
}
