package io.clpulse.executor.wrap;

import static java.util.stream.Collectors.joining;

import io.clpulse.executor.source.Variables;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** GoogleTest's flags. The last of a flag wins, so ours are appended to the user's. */
record GoogleTest(Program program, Map<String, String> environment) implements Harness {
    static final List<String> SIGNS = List.of("_ZN7testing", "--gtest_list_tests");

    private static final String SHARDS = "GTEST_TOTAL_SHARDS";
    private static final String SHARD = "GTEST_SHARD_INDEX";
    private static final Pattern SHARDING =
            Pattern.compile("(?:%s|%s|--gtest_total_shards|--gtest_shard_index)=".formatted(SHARDS, SHARD));
    private static final Pattern WITH_VALUE =
            Pattern.compile("--gtest_(?:filter|repeat|output|total_shards|shard_index)");
    private static final String FLAG_FILE = "--gtest_flagfile=";
    private static final int MAX_FLAG_CHARACTERS = 100_000;
    private static final Pattern SUITE_LINE = Pattern.compile("(\\S.*?\\.)(?:  # .*)?");
    private static final Pattern TEST_LINE = Pattern.compile("  (\\S.*?)(?:  # .*)?");
    private static final Pattern DISABLED = Pattern.compile("(?:^|[./])DISABLED_");

    /** A report from us would replace the user's with one that lacks the failures. */
    private static final String NO_REPORT = "--gtest_output=";

    /** No filter picks a test whose name holds its arguments. */
    @Override
    public Optional<String> rerun(String test, Predicate<String> hasRun) throws IOException {
        if (!canSelect() || test.contains(" [")) {
            return Optional.empty();
        }
        List<String> words = new ArrayList<>(with().command());
        words.removeIf(word -> word.startsWith("--gtest_filter=") || word.startsWith(NO_REPORT));
        words.add(filter(List.of(test)));
        // The user's shell may still choose a shard.
        Set<String> unset = environment.containsKey(SHARDS) ? Set.of(SHARDS, SHARD) : Set.of();
        return Optional.of(RerunCommand.of(
                program.surroundings().with(new Variables(Map.of(), unset)), words, program.deviceFamilies()));
    }

    /** Whether the tests after a failure are reported as skipped, without being run. */
    boolean failsFast() {
        return isSet("fail_fast");
    }

    @Override
    public Invocation listing() {
        return with("--gtest_list_tests", NO_REPORT);
    }

    @Override
    public String signOfRunning() {
        return "[==========]";
    }

    /** A listing obeys the filter, but holds the disabled tests and those of every shard. */
    @Override
    public Suite suite(String listing) {
        boolean disabledToo = isSet("also_run_disabled_tests");
        Predicate<String> runs = test -> disabledToo || !DISABLED.matcher(test).find();
        List<String> listed = listed(listing);
        List<String> runnable = listed.stream().filter(runs).toList();
        int shards = Math.max(1, number(flag("total_shards"), 1));
        int shard = number(flag("shard_index"), 0);
        List<String> tests = IntStream.range(0, runnable.size())
                .filter(index -> index % shards == shard)
                .mapToObj(runnable::get)
                .toList();
        return new Suite(
                tests,
                Math.max(1, number(flag("repeat"), 1)),
                this::select,
                listed.stream().filter(runs.negate()).toList());
    }

    private Invocation select(List<String> tests, int times) {
        return with(filter(tests), "--gtest_repeat=" + times, NO_REPORT);
    }

    /** A filter or shard may come from a variable, and is written as the program's own notes give it. */
    @Override
    public TestCommand command(Predicate<String> isTest) {
        TestCommand given = program.parse(OptionStyle.COMMON, isTest);
        Set<String> selection = new LinkedHashSet<>();
        flag("filter")
                .filter(filter -> !filter.equals("*"))
                .ifPresent(filter -> selection.add("--gtest_filter=" + filter));
        selection.addAll(given.selection());
        int shards = number(flag("total_shards"), 1);
        if (shards > 1) {
            selection.add("shard %d of %d".formatted(number(flag("shard_index"), 0) + 1, shards));
        }
        return new TestCommand(given.arguments(), List.copyOf(selection));
    }

    private static List<String> listed(String listing) {
        List<String> tests = new ArrayList<>();
        String suite = null;
        for (String line : listing.lines().toList()) {
            Matcher test = TEST_LINE.matcher(line);
            if (suite != null && test.matches()) {
                tests.add(suite + test.group(1));
            } else {
                Matcher heading = SUITE_LINE.matcher(line);
                suite = heading.matches() ? heading.group(1) : null;
            }
        }
        return tests;
    }

    /** A filter has no escapes, so a wildcard stands in for each of its own separators. */
    private static String filter(List<String> tests) {
        return tests.stream().map(test -> test.replaceAll("[:*-]", "?")).collect(joining(":", "--gtest_filter=", ""));
    }

    private Invocation with(String... flags) {
        Stream<String> words = Stream.concat(words().stream(), Stream.of(flags));
        return new Invocation(
                words.filter(word -> !SHARDING.matcher(word).lookingAt()).toList(), Set.of(SHARDS, SHARD));
    }

    /** The command with the lines of a flag file in its place, and each value joined to its flag, as Abseil takes it. */
    private List<String> words() {
        List<String> words = new ArrayList<>();
        for (String word : program.command()) {
            int last = words.size() - 1;
            if (last >= 0 && WITH_VALUE.matcher(words.get(last)).matches()) {
                words.set(last, words.get(last) + "=" + word);
            } else {
                words.addAll(word.startsWith(FLAG_FILE) ? flagsIn(word) : List.of(word));
            }
        }
        return words;
    }

    /** A file stays one if a line of it is too long for an argument. */
    private List<String> flagsIn(String flag) {
        Optional<Path> file = program.surroundings().file(flag.substring(FLAG_FILE.length()));
        try {
            List<String> lines = file.isEmpty() ? List.of() : Files.readAllLines(file.get());
            boolean fits = !lines.isEmpty() && lines.stream().allMatch(line -> line.length() < MAX_FLAG_CHARACTERS);
            return fits ? lines.stream().filter(line -> !line.isEmpty()).toList() : List.of(flag);
        } catch (IOException e) {
            return List.of(flag);
        }
    }

    private boolean isSet(String name) {
        return flag(name).filter(value -> !value.matches("[0fF].*")).isPresent();
    }

    private Optional<String> flag(String name) {
        return lastValue("--gtest_" + name).or(() -> variable("GTEST_" + name.toUpperCase(Locale.ROOT)));
    }

    /** A command that starts with {@code env} sets variables too. */
    private Optional<String> variable(String name) {
        return lastValue(name).or(() -> Optional.ofNullable(environment.get(name)));
    }

    private Optional<String> lastValue(String name) {
        return words().stream()
                .filter(word -> word.equals(name) || word.startsWith(name + "="))
                .map(word -> word.substring(Math.min(word.length(), name.length() + 1)))
                .reduce((earlier, later) -> later);
    }

    private static int number(Optional<String> text, int otherwise) {
        return text.filter(digits -> digits.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .orElse(otherwise);
    }
}
