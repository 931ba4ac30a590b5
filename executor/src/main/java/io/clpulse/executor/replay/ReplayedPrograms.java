package io.clpulse.executor.replay;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.capture.CapturedProgram.Form;
import io.clpulse.executor.capture.CapturedProgram.Header;
import io.clpulse.executor.opencl.ApiErrors;
import io.clpulse.executor.opencl.DeviceContext;
import io.clpulse.executor.opencl.DeviceProperty;
import io.clpulse.executor.opencl.InfoQuery;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** Makes captured programs again in a worker, each once. */
final class ReplayedPrograms {
    private static final int KEPT = 512;
    private static final int GLOBAL_VARIABLE_TOTAL_SIZE = 0x1185;

    private final DeviceContext context;
    private final ReplayFiles files;
    private final cl_device_id[] device;
    private final Map<CapturedProgram, cl_program> built = new LinkedHashMap<>(KEPT, 0.75f, true);

    /** Ends a replay early. */
    static final class Halt extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final ReplayResult result;

        Halt(ReplayResult result) {
            super(result.describe());
            this.result = result;
        }
    }

    ReplayedPrograms(DeviceContext context, ReplayFiles files) {
        this.context = context;
        this.files = files;
        this.device = new cl_device_id[] {context.deviceId()};
    }

    DeviceContext context() {
        return context;
    }

    cl_program executable(CapturedProgram program) throws IOException {
        cl_program made = built.get(program);
        if (made == null) {
            made = program.form() == Form.LINKED ? link(program) : build(program);
            if (built.size() == KEPT) {
                CL.clReleaseProgram(built.remove(built.keySet().iterator().next()));
            }
            built.put(program, made);
        }
        return made;
    }

    /** Variables outside functions outlive a launch, and are not captured. */
    boolean keepsState(CapturedProgram program) throws IOException {
        return program.options().matches("(?s).*-cl-std=CL[23+].*")
                && info(executable(program))
                                .bytesIfKnown(GLOBAL_VARIABLE_TOTAL_SIZE)
                                .map(size -> new BigInteger(1, size).signum())
                                .orElse(0)
                        > 0;
    }

    cl_program compile(CapturedProgram program) throws IOException {
        List<cl_program> headers = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Header header : program.headers()) {
            if (header.embedded()) {
                headers.add(fromSource(header.content().text()));
                names.add(header.name());
            }
        }
        cl_program made = create(program);
        String options = options(program);
        return checked(
                made,
                () -> CL.clCompileProgram(
                        made,
                        1,
                        device,
                        options,
                        headers.size(),
                        headers.isEmpty() ? null : headers.toArray(cl_program[]::new),
                        names.isEmpty() ? null : names.toArray(String[]::new),
                        null,
                        null));
    }

    private cl_program build(CapturedProgram program) throws IOException {
        cl_program made = create(program);
        String options = options(program);
        return checked(made, () -> CL.clBuildProgram(made, 1, device, options, null, null));
    }

    private cl_program link(CapturedProgram program) throws IOException {
        List<cl_program> inputs = new ArrayList<>();
        for (CapturedProgram input : program.inputs()) {
            inputs.add(
                    switch (input.form()) {
                        case LINKED -> link(input);
                        case BINARY -> create(input);
                        default -> compile(input);
                    });
        }
        cl_program[] parts = inputs.toArray(cl_program[]::new);
        return CL.clLinkProgram(context.handle(), 1, device, program.options(), parts.length, parts, null, null, null);
    }

    private cl_program create(CapturedProgram program) throws IOException {
        if (program.form() == Form.IL || program.code() == null) {
            throw new Halt(new ReplayResult.Impossible("a program made from IL cannot be replayed"));
        }
        if (program.form() == Form.SOURCE) {
            return fromSource(requireNonNull(program.code()).text());
        }
        byte[] binary = program.code().read();
        return CL.clCreateProgramWithBinary(
                context.handle(), 1, device, new long[] {binary.length}, new byte[][] {binary}, new int[1], null);
    }

    private cl_program fromSource(String source) {
        return CL.clCreateProgramWithSource(context.handle(), 1, new String[] {source}, null, null);
    }

    /** The captured headers come first, as the program's own may be gone or lie in another working folder. */
    private String options(CapturedProgram program) throws IOException {
        List<Header> onDisk =
                program.headers().stream().filter(header -> !header.embedded()).toList();
        if (onDisk.isEmpty()) {
            return program.options();
        }
        Path root = files.newFolder();
        Path folder = Files.createDirectories(root.resolve("a/b/c"));
        for (Header header : onDisk) {
            Path file = folder.resolve(header.name()).normalize();
            if (file.startsWith(root)) {
                Files.createDirectories(file.getParent());
                Files.write(file, header.content().read());
            }
        }
        return "-I " + folder + " " + program.options();
    }

    private cl_program checked(cl_program program, Runnable call) {
        try {
            call.run();
            return program;
        } catch (CLException e) {
            String log = info(program)
                    .bytesIfKnown(CL.CL_PROGRAM_BUILD_LOG)
                    .map(DeviceProperty::text)
                    .orElse("");
            throw new Halt(new ReplayResult.Refused(ApiErrors.call(e), e.getStatus(), log));
        }
    }

    private InfoQuery info(cl_program program) {
        return (parameter, size, value, returned) ->
                CL.clGetProgramBuildInfo(program, device[0], parameter, size, value, returned);
    }
}
