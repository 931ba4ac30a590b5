package io.clpulse.executor.wrap;

import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A program of the Khronos CTS. */
record Cts(Program program) implements Harness {
    static final String REPORT = "CL_CONFORMANCE_RESULTS_FILENAME";
    static final List<String> SIGNS = List.of(REPORT, "Compute Device Name = ");

    private static final Pattern NAME = Pattern.compile("\\w+");
    private static final String LIST = "-list";
    private static final String EVERY_TEST = "all";
    private static final int ASIDE_SECONDS = 5;

    @Override
    public Invocation listing() {
        return with(List.of(LIST));
    }

    @Override
    public String signOfRunning() {
        return "Compute Device Name";
    }

    @Override
    public Suite suite(String listing) {
        List<String> listed = namesIn(listing);
        CtsArguments arguments = new CtsArguments(program.arguments());
        List<String> chosen = arguments.words().stream()
                .filter(word -> listed.stream().anyMatch(test -> selects(word, test)))
                .toList();
        List<String> tests = listed.stream()
                .filter(test -> chosen.isEmpty() || chosen.stream().anyMatch(word -> selects(word, test)))
                .toList();
        return new Suite(tests, 1, (some, times) -> {
            program.ctsReport().ifPresent(report -> report.expect(some));
            // Some programs with a single test take the names of its cases, and not its own.
            return with(some.equals(tests) ? program.arguments() : arguments.choosing(some, chosen::contains));
        });
    }

    @Override
    public TestCommand command(Predicate<String> isTest) {
        return program.parse(OptionStyle.CTS, isTest);
    }

    /** Only a listing tells a later test's name from a word such as use_pitches. */
    @Override
    public Optional<String> rerun(String test, Predicate<String> hasRun) throws IOException {
        if (!canSelect() || !NAME.matcher(test).matches()) {
            return Optional.empty();
        }
        List<String> listed = program.remembered(this::listAside);
        boolean whole = listed.size() == 1 || (!listed.isEmpty() && !listed.contains(test));
        List<String> arguments = whole
                ? program.arguments()
                : new CtsArguments(program.arguments())
                        .choosing(
                                List.of(test),
                                word -> word.endsWith("*")
                                        || word.equals(EVERY_TEST)
                                        || word.equals(test)
                                        || listed.contains(word)
                                        || hasRun.test(word));
        return Optional.of(RerunCommand.of(
                program.surroundings(), program.withArguments(arguments), List.of(ChosenDevice.Family.CTS)));
    }

    /** Asks while the program runs, which a binary can bear and a script may not. Empty if it does not answer. */
    private List<String> listAside() {
        try {
            if (program.isScript() || !program.mentions(List.of(LIST))) {
                return List.of();
            }
            Path answer = Files.createTempFile("clpulse-list", null);
            try (ProcessTree tree = new ProcessTree(
                    program.builder(listing()).redirectErrorStream(true).redirectOutput(answer.toFile()))) {
                boolean ended = tree.root().waitFor(ASIDE_SECONDS, TimeUnit.SECONDS);
                String text = ended ? Files.readString(answer) : "";
                return text.contains(signOfRunning()) ? List.of() : namesIn(text);
            } finally {
                Files.delete(answer);
            }
        } catch (IOException e) {
            return List.of();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }

    private static List<String> namesIn(String listing) {
        return listing.lines()
                .map(String::strip)
                .filter(NAME.asMatchPredicate())
                .distinct()
                .toList();
    }

    private static boolean selects(String word, String test) {
        return word.endsWith("*")
                ? test.startsWith(word.substring(0, word.length() - 1))
                : test.equals(word) || word.equals(EVERY_TEST);
    }

    /** {@link CtsReport} writes the user's report, which one from this process would replace. */
    private Invocation with(List<String> arguments) {
        return new Invocation(
                program.withArguments(arguments).stream()
                        .filter(word -> !word.startsWith(REPORT + "="))
                        .toList(),
                Set.of(REPORT));
    }
}
