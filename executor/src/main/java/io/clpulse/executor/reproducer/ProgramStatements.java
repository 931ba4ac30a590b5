package io.clpulse.executor.reproducer;

import static io.clpulse.executor.reproducer.CSource.CANNOT_RUN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a program's files, and the statements that make it in the variable {@code program}. */
final class ProgramStatements {
    private final CSource c;
    private final Path folder;
    private final Runnable beforeLastCall;
    private int parts;

    ProgramStatements(CSource c, Path folder, Runnable beforeLastCall) {
        this.c = c;
        this.folder = folder;
        this.beforeLastCall = beforeLastCall;
    }

    /** The verdict is that of an error in the last call, which only compiles if so asked. */
    void write(CapturedProgram program, boolean onlyCompiled, String verdict) throws IOException {
        write(program, "", onlyCompiled, verdict);
    }

    private void write(CapturedProgram program, String suffix, boolean onlyCompiled, String verdict)
            throws IOException {
        String name = "program" + suffix;
        List<String> inputs = new ArrayList<>();
        for (CapturedProgram input : program.inputs()) {
            String own = String.valueOf(++parts);
            write(input, own, true, CANNOT_RUN);
            inputs.add("program" + own);
        }
        String options = program.headers().isEmpty() ? "" : "-I include" + suffix + " ";
        create(program, suffix);
        c.use("build");
        c.line("const char *options%s = %s;", suffix, CSource.literal(options + program.options()));
        if (suffix.isEmpty()) {
            beforeLastCall.run();
        }
        String call;
        if (program.form() == CapturedProgram.Form.LINKED) {
            call = "clLinkProgram";
            c.line("cl_program inputs%s[] = {%s};", suffix, String.join(", ", inputs));
            c.line(
                    "cl_program %s = clLinkProgram(context, 1, &device, options%s, %d, inputs%s, NULL, NULL, &error);",
                    name, suffix, inputs.size(), suffix);
        } else if (onlyCompiled && program.form() == CapturedProgram.Form.BINARY) {
            return;
        } else {
            call = onlyCompiled ? "clCompileProgram" : "clBuildProgram";
            c.line(
                    "error = %s(%s, 1, &device, options%s, %sNULL, NULL);",
                    call, name, suffix, onlyCompiled ? "0, NULL, NULL, " : "");
        }
        c.line("check_build(%s, device, error, \"%s\", %s);", name, call, verdict);
    }

    private void create(CapturedProgram program, String suffix) throws IOException {
        CapturedBytes code = program.code();
        if (code == null) {
            return;
        }
        String declaration = "cl_program program" + suffix;
        String stem = "kernel" + suffix;
        switch (program.form()) {
            case IL -> {
                String il = copied(code, stem + ".spv");
                c.create(CANNOT_RUN, declaration, "clCreateProgramWithIL", "context, " + il + ", " + code.size());
                for (Map.Entry<Integer, CapturedBytes> constant : new TreeMap<>(program.constants()).entrySet()) {
                    String id = Integer.toUnsignedString(constant.getKey());
                    String value = copied(constant.getValue(), stem + ".constant" + id + ".bin");
                    c.call(
                            CANNOT_RUN,
                            "clSetProgramSpecializationConstant",
                            "program%s, %s, %d, %s"
                                    .formatted(suffix, id, constant.getValue().size(), value));
                }
            }
            case BINARY -> {
                c.line("const unsigned char *binary%s = %s;", suffix, copied(code, stem + ".bin"));
                c.create(
                        CANNOT_RUN,
                        declaration,
                        "clCreateProgramWithBinary",
                        "context, 1, &device, &(size_t){%d}, &binary%s, NULL".formatted(code.size(), suffix));
            }
            default -> {
                writeSources(program, stem + ".cl", folder.resolve("include" + suffix));
                c.use("load");
                c.use("source");
                c.line("%s = from_source(context, \"%s.cl\");", declaration, stem);
            }
        }
    }

    private String copied(CapturedBytes bytes, String file) throws IOException {
        Reproducer.copy(bytes, folder.resolve(file));
        return c.load(file, bytes.size());
    }

    /** A header whose name leads out of the folder gets another, by which the sources then include it. */
    private void writeSources(CapturedProgram program, String file, Path include) throws IOException {
        Map<String, String> renamed = new HashMap<>();
        Map<Path, CapturedBytes> files = new HashMap<>(Map.of(folder.resolve(file), requireNonNull(program.code())));
        for (CapturedProgram.Header header : program.headers()) {
            Path place = include.resolve(header.name()).normalize();
            if (!place.startsWith(include) || place.equals(include)) {
                renamed.put(header.name(), "outside" + renamed.size() + ".h");
                place = include.resolve(requireNonNull(renamed.get(header.name())));
            }
            files.put(place, header.content());
        }
        for (Map.Entry<Path, CapturedBytes> source : files.entrySet()) {
            String text = new String(source.getValue().read(), ISO_8859_1);
            for (Map.Entry<String, String> name : renamed.entrySet()) {
                String now = '"' + name.getValue() + '"';
                text = text.replace('"' + name.getKey() + '"', now).replace('<' + name.getKey() + '>', now);
            }
            Files.createDirectories(source.getKey().getParent());
            Files.writeString(source.getKey(), text, ISO_8859_1);
        }
    }
}
