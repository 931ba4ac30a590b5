package io.clpulse.executor.replay;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedLaunch.Declaration;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.opencl.Allocations;
import io.clpulse.executor.opencl.ApiErrors;
import io.clpulse.executor.opencl.DeviceContext;
import io.clpulse.executor.opencl.InfoQuery;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.replay.ReplayResult.Finished;
import io.clpulse.executor.replay.ReplayResult.Impossible;
import io.clpulse.executor.worker.Errand;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;

/** What a worker does for a replay. */
record ReplayErrand(ReplayFiles files, Task task) implements Errand {
    /** A worker's programs outlive its errands. */
    private static @Nullable ReplayedPrograms kept;

    /** Runs in the worker. */
    sealed interface Task extends Serializable {
        ReplayResult run(ReplayedPrograms programs, ReplayFiles files) throws IOException;
    }

    @Override
    public ReplayResult run(Supplier<DeviceContext> contexts) {
        try {
            DeviceContext context = contexts.get();
            if (kept == null || !kept.context().equals(context)) {
                kept = new ReplayedPrograms(context, files);
            }
            return task.run(kept, files);
        } catch (ReplayedPrograms.Halt halt) {
            return halt.result;
        } catch (CLException e) {
            return new ReplayResult.Refused(ApiErrors.call(e), e.getStatus(), "");
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Left to end the worker, this would pass for a crash of the driver.
            return new Impossible("the replay failed with " + e);
        }
    }

    record Build(CapturedProgram program, boolean compileOnly) implements Task {
        @Override
        public ReplayResult run(ReplayedPrograms programs, ReplayFiles files) throws IOException {
            if (compileOnly) {
                programs.compile(program);
            } else {
                programs.executable(program);
            }
            return Finished.STEP;
        }
    }

    record Launch(CapturedLaunch launch, Regimen regimen) implements Task {
        @Override
        public ReplayResult run(ReplayedPrograms programs, ReplayFiles files) throws IOException {
            if (regimen.guarded() && programs.keepsState(requireNonNull(launch.program()))) {
                return new Impossible("its program keeps variables between launches");
            }
            try (ReplayedLaunch replayed = new ReplayedLaunch(programs.context())) {
                return replayed.run(programs, launch, regimen, files);
            }
        }
    }

    /** The program was built with -cl-kernel-arg-info. */
    record Declarations(CapturedProgram program, String kernel, int count) implements Task {
        @Override
        public ReplayResult run(ReplayedPrograms programs, ReplayFiles files) throws IOException {
            try (Allocations objects = programs.context().allocations(step -> {})) {
                cl_kernel handle =
                        objects.kernel(programs.executable(program), kernel).handle();
                List<Declaration> declarations = new ArrayList<>();
                for (int index = 0; index < count; index++) {
                    int position = index;
                    InfoQuery info = (parameter, size, value, returned) ->
                            CL.clGetKernelArgInfo(handle, position, parameter, size, value, returned);
                    declarations.add(new Declaration(
                            info.text(CL.CL_KERNEL_ARG_NAME),
                            info.text(CL.CL_KERNEL_ARG_TYPE_NAME),
                            (int) info.number(CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                            (int) info.number(CL.CL_KERNEL_ARG_ACCESS_QUALIFIER),
                            info.number(CL.CL_KERNEL_ARG_TYPE_QUALIFIER)));
                }
                return new ReplayResult.Declared(declarations);
            }
        }
    }

    record Call(CapturedCall.Request request) implements Task {
        @Override
        @SuppressWarnings("deprecation")
        public ReplayResult run(ReplayedPrograms programs, ReplayFiles files) throws IOException {
            DeviceContext context = programs.context();
            try (ReplayedLaunch scope = new ReplayedLaunch(context)) {
                if (request instanceof CapturedCall.NewQueue queue) {
                    CL.clReleaseCommandQueue(
                            CL.clCreateCommandQueue(context.handle(), context.deviceId(), queue.properties(), null));
                } else if (request instanceof CapturedCall.NewBuffer buffer) {
                    Pointer host = buffer.hasHostPointer()
                            ? Pointer.to(ByteBuffer.allocateDirect(Math.toIntExact(Math.max(buffer.size(), 1))))
                            : null;
                    CL.clReleaseMemObject(
                            CL.clCreateBuffer(context.handle(), buffer.flags(), buffer.size(), host, null));
                } else if (request instanceof CapturedCall.NewKernel kernel && kernel.kernel() != null) {
                    scope.objects().kernel(programs.executable(kernel.program()), kernel.kernel());
                } else if (request instanceof CapturedCall.SetArgument set) {
                    Kernel kernel = scope.objects().kernel(programs.executable(set.program()), set.kernel());
                    scope.set(kernel, set.position(), set.argument());
                } else if (!(request instanceof CapturedCall.NewContext)) {
                    return new Impossible("the call cannot be made alone");
                }
                return Finished.STEP;
            }
        }
    }
}
