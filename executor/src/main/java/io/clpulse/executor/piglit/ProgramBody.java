package io.clpulse.executor.piglit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.Resources;
import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.BuildException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jocl.cl_program;

/** A test in piglit's format: a path, or the name of one of our own resources. */
record ProgramBody(String file, Origin origin) implements TestBody {
    private static final int MOST_BYTES = 64 << 20;

    /** A compiler may keep its warning and vendor options for the rest of its process, as NVIDIA's keeps -Werror. */
    private static final Pattern COMPILER_SWITCH = Pattern.compile("(?:^|\\s)-(?!D|I|cl-)");

    enum Origin {
        BUILT_IN,
        PIGLIT_TREE,
        ELSEWHERE
    }

    @Override
    public List<Subtest> prepare(Workbench bench) {
        ProgramFile parsed = parse();
        parsed.requirements().check(bench.device());
        cl_program program;
        try {
            program = build(parsed, bench);
        } catch (BuildException e) {
            if (parsed.expectsBuildFailure() && e.blamesProgram()) {
                return List.of();
            }
            throw new Abort(new TestOutcome(
                    TestOutcome.Kind.FAIL, e.getMessage(), at(parsed.program().line())));
        }
        if (parsed.expectsBuildFailure()) {
            throw new Abort(
                    new TestOutcome(TestOutcome.Kind.FAIL, "the program built, despite expect_build_fail", at(1)));
        }
        if (parsed.kernel() != null) {
            bench.create().kernel(program, parsed.kernel());
        }
        return parsed.cases().stream()
                .map(test -> new Subtest(name(test), at(test.line()), own -> new KernelPass(test, file, program, own)))
                .toList();
    }

    /** A file that cannot be read has none. Running it will say what is wrong. */
    Marks marks() {
        try {
            return text().configuration().map(Marks::in).orElse(Marks.NONE);
        } catch (IOException | MalformedException e) {
            return Marks.NONE;
        }
    }

    /** Piglit's results have subtests in lower case, and ours must match them to share their history. */
    private String name(KernelCase test) {
        return origin == Origin.PIGLIT_TREE ? test.name().toLowerCase(Locale.ROOT) : test.name();
    }

    private ProgramFile parse() {
        try {
            return Parser.parse(text());
        } catch (MalformedException e) {
            throw broken(e.lineOr(1), String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw broken(1, "cannot read it: " + Problems.reason(e));
        }
    }

    private TestText text() throws IOException {
        return new TestText(
                origin == Origin.BUILT_IN ? Resources.text(file) : TestText.decode(read(Path.of(file))),
                file.endsWith(".cl"));
    }

    private cl_program build(ProgramFile parsed, Workbench bench) {
        ProgramFile.Program program = parsed.program();
        String options = parsed.requirements().buildOptions(parsed.buildOptions(), bench.device());
        if (COMPILER_SWITCH.matcher(parsed.buildOptions()).find()) {
            bench.retireWorker();
        }
        try {
            byte[] bytes = program.inFile()
                    ? read(Path.of(file).resolveSibling(program.text()))
                    : program.text().getBytes(UTF_8);
            return program.binary()
                    ? bench.create().programFromBinary(bytes, options)
                    : bench.create().programFromSource(TestText.decode(bytes), options);
        } catch (NoSuchFileException e) {
            throw new Abort(
                    new TestOutcome(TestOutcome.Kind.MISSING_ASSET, e.getFile() + " is missing", at(program.line())));
        } catch (IOException | MalformedException e) {
            throw broken(program.line(), "cannot read " + program.text() + ": " + Problems.reason(e));
        }
    }

    private Abort broken(int line, String problem) {
        return new Abort(new TestOutcome(TestOutcome.Kind.BROKEN, at(line) + ": " + problem, at(line)));
    }

    private String at(int line) {
        return file + ":" + line;
    }

    private static byte[] read(Path path) throws IOException {
        try (InputStream input = Files.newInputStream(path)) {
            byte[] bytes = input.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new MalformedException("it passes the limit of 64 MiB for a file");
            }
            return bytes;
        }
    }
}
