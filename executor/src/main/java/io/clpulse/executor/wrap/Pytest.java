package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** pytest, whose tests our plug-in lists and chooses by variables, so that no script need pass arguments on. */
record Pytest(Program program) implements Harness {
    private static final String LISTED = "clpulse-test ";

    /** Where pytest's own words start among the arguments, if the program is pytest or python -m pytest. */
    static OptionalInt firstOwnArgument(Program program) {
        if (program.name().matches("py\\.?test(?:-[\\d.]+)?")) {
            return OptionalInt.of(0);
        }
        int module = Collections.indexOfSubList(program.arguments(), List.of("-m", "pytest"));
        return module >= 0 && program.name().startsWith("python") ? OptionalInt.of(module + 2) : OptionalInt.empty();
    }

    @Override
    public boolean canSelect() {
        return true;
    }

    @Override
    public TestCommand command(Predicate<String> isTest) {
        OptionalInt first = firstOwnArgument(program);
        if (first.isEmpty()) {
            return program.parse(OptionStyle.PYTEST, isTest);
        }
        List<String> words = Stream.concat(
                        Stream.of("pytest"), program.arguments().stream().skip(first.getAsInt()))
                .toList();
        return TestCommand.of(words, OptionStyle.PYTEST, isTest, program.surroundings()::exists);
    }

    /** pytest's own option sees to it that no test runs, even where the plug-in is not loaded. */
    @Override
    public Invocation listing() {
        String options = program.environment().getOrDefault("PYTEST_ADDOPTS", "") + " --collect-only";
        return with(PytestPlugin.MODE + "=list", "PYTEST_ADDOPTS=" + options);
    }

    @Override
    public String signOfRunning() {
        return "[100%]";
    }

    @Override
    public Suite suite(String listing) {
        List<String> tests = listing.lines()
                .filter(line -> line.startsWith(LISTED))
                .map(line -> line.substring(LISTED.length()))
                .distinct()
                .toList();
        return new Suite(
                tests,
                1,
                (some, times) -> with("CLPULSE_PYTEST_ONLY="
                        + Base64.getEncoder()
                                .encodeToString(String.join("\n", some).getBytes(UTF_8))));
    }

    /** Only the process that ran a test knows its path: see {@link PytestEvents#rerun}. */
    @Override
    public Optional<String> rerun(String test, Predicate<String> hasRun) {
        return Optional.empty();
    }

    private Invocation with(String... variables) {
        return new Invocation(Stream.of(List.of("env"), List.of(variables), program.command())
                .flatMap(List::stream)
                .toList());
    }
}
