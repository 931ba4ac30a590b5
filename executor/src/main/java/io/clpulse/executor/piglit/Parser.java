package io.clpulse.executor.piglit;

import io.clpulse.executor.piglit.ProgramFile.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads the format of piglit's cl-program-tester. */
final class Parser {
    private static final String UNNAMED = "(null)";

    private final Requirements requirements = new Requirements();
    private final Map<String, Program> programs = new HashMap<>();
    private final List<KernelCase> cases = new ArrayList<>();

    /** Piglit keeps one object for the [config]'s kernel, so a test may rely on what an earlier one set. */
    private final Map<Integer, Argument> lasting = new HashMap<>();

    private boolean configured;
    private LaunchKeys inherited = LaunchKeys.DEFAULTS;
    private String buildOptions = "";
    private boolean expectsBuildFailure;

    private Parser() {}

    static ProgramFile parse(TestText text) {
        Parser parser = new Parser();
        if (text.isSource()) {
            parser.programs.put("itself", new Program(false, false, text.whole(), 1));
        }
        text.configuration().ifPresent(configuration -> {
            Marks.in(configuration);
            ConfigSection.split(configuration.text(), configuration.firstLine()).forEach(parser::add);
            if (!parser.configured) {
                throw new MalformedException("there is no [config] section", configuration.firstLine());
            }
        });
        return parser.finish();
    }

    private void add(ConfigSection section) {
        switch (section.name()) {
            case "config" -> addConfig(section);
            case "test" -> addTest(section);
            case "program source", "program binary" ->
                programs.put(
                        section.name(),
                        new Program(section.name().endsWith("binary"), false, section.body(), section.line()));
            default ->
                throw MalformedException.expected("config, test, program source or program binary", section.name())
                        .at(section.line());
        }
    }

    private void addConfig(ConfigSection section) {
        if (configured) {
            throw new MalformedException("there can be only one [config] section", section.line());
        }
        configured = true;
        forEachEntry(section, this::configure);
        if (expectsBuildFailure && inherited.kernel() != null) {
            throw new MalformedException("expect_build_fail allows no kernel_name", section.line());
        }
    }

    private void configure(ConfigSection.Entry entry) {
        String value = entry.value();
        switch (entry.key()) {
            case "name" -> name(value);
            case "build_options" -> buildOptions = value;
            case "expect_build_fail" -> expectsBuildFailure = Literals.bool(value);
            case "program_source_file" -> programs.put(entry.key(), new Program(false, true, value, entry.line()));
            case "program_binary_file" -> programs.put(entry.key(), new Program(true, true, value, entry.line()));
            default -> {
                if (!requirements.set(entry.key(), value)) {
                    inherited = inherited.with(entry.key(), value, "config");
                }
            }
        }
    }

    private void addTest(ConfigSection section) {
        if (!configured || expectsBuildFailure) {
            throw new MalformedException(
                    configured ? "expect_build_fail allows no [test]" : "[config] must come before any [test]",
                    section.line());
        }
        TestKeys test = new TestKeys(inherited);
        forEachEntry(section, test::set);
        Map<Integer, Argument> inputs = test.arguments.inputs();
        List<Output> outputs = test.arguments.outputs();
        if (section.entries().stream().noneMatch(entry -> entry.key().equals("kernel_name"))) {
            outputs.forEach(output -> lasting.remove(output.index()));
            lasting.forEach(inputs::putIfAbsent);
            lasting.putAll(inputs);
            lasting.values().removeIf(input -> input instanceof Argument.Buffer || input instanceof Argument.Picture);
        }
        cases.add(new KernelCase(test.name, section.line(), test.keys, inputs, outputs));
    }

    private ProgramFile finish() {
        if (programs.size() != 1) {
            throw new MalformedException(
                    "expected one program (a .cl file itself, program_source_file, program_binary_file,"
                            + " [program source] or [program binary]), found " + programs.size(),
                    programs.values().stream().mapToInt(Program::line).max().orElse(1));
        }
        Program program = programs.values().iterator().next();
        return new ProgramFile(program, buildOptions, expectsBuildFailure, requirements, inherited.kernel(), cases);
    }

    private static void forEachEntry(ConfigSection section, Consumer<ConfigSection.Entry> reader) {
        for (ConfigSection.Entry entry : section.entries()) {
            try {
                reader.accept(entry);
            } catch (MalformedException e) {
                throw e.at(entry.line());
            }
        }
    }

    private static String name(String value) {
        if (value.contains("/") || value.contains("%")) {
            throw MalformedException.expected("a name without / or %", value);
        }
        return value;
    }

    /** A [test] as far as it has been read. */
    private static final class TestKeys {
        final Arguments arguments = new Arguments();
        String name = UNNAMED;
        LaunchKeys keys;

        TestKeys(LaunchKeys inherited) {
            keys = inherited;
        }

        void set(ConfigSection.Entry entry) {
            switch (entry.key()) {
                case "name" -> name = name(entry.value());
                case "arg_in" -> arguments.addInput(entry.value());
                case "arg_out" -> arguments.addOutput(entry.value(), entry.line());
                default -> keys = keys.with(entry.key(), entry.value(), "test");
            }
        }
    }
}
