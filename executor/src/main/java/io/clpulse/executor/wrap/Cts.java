package io.clpulse.executor.wrap;

import io.clpulse.executor.opencl.Device;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The arguments of a Khronos CTS program: options, then test names, then a tail that chooses the device. */
record Cts(Program program) implements Harness {
    static final List<String> SIGNS = List.of("CL_CONFORMANCE_RESULTS_FILENAME", "Compute Device Name = ");

    static final String REPORT = "CL_CONFORMANCE_RESULTS_FILENAME";
    private static final Pattern NAME = Pattern.compile("\\w+");

    private static final Pattern TYPE = Pattern.compile("cpu|gpu|accelerator|default|all|custom|CL_DEVICE_TYPE_\\w+");

    /** The program reads these backwards from the end, each at most once. */
    private static final List<Pattern> TAIL = List.of(
            Pattern.compile("randomize"),
            Pattern.compile("\\d+"),
            TYPE,
            Pattern.compile("id\\d+"),
            Pattern.compile("pid\\d+"));

    @Override
    public Invocation listing() {
        return with(List.of("-list"));
    }

    @Override
    public String signOfRunning() {
        return "Compute Device Name";
    }

    @Override
    public Suite suite(String listing) {
        List<String> listed = listing.lines()
                .map(String::strip)
                .filter(NAME.asMatchPredicate())
                .distinct()
                .toList();
        List<String> arguments = program.arguments();
        int tail = tailStart(arguments);
        List<String> head = arguments.subList(0, tail);
        List<String> chosen = head.stream()
                .filter(word -> listed.stream().anyMatch(test -> selects(word, test)))
                .toList();
        List<String> tests = listed.stream()
                .filter(test -> chosen.isEmpty() || chosen.stream().anyMatch(word -> selects(word, test)))
                .toList();
        return new Suite(tests, 1, (some, times) -> {
            // Some programs with a single test take the names of its cases, and not its own.
            if (some.equals(tests)) {
                return with(arguments);
            }
            List<String> words = new ArrayList<>(head);
            words.removeAll(chosen);
            words.addAll(some);
            words.addAll(arguments.subList(tail, arguments.size()));
            return with(words);
        });
    }

    @Override
    public TestCommand command(Predicate<String> isTest) {
        return program.parse(OptionStyle.CTS, isTest);
    }

    static boolean namesDevice(List<String> arguments) {
        return tailStart(arguments) < arguments.size();
    }

    /** Makes the words of the tail that are there name this device. Variables say the rest. */
    static List<String> onDevice(List<String> arguments, Device.Place place, String type) {
        List<String> words = new ArrayList<>(arguments);
        words.subList(tailStart(arguments), words.size()).replaceAll(word -> {
            if (word.matches("p?id\\d+")) {
                return word.startsWith("p") ? "pid" + place.platform() : "id" + place.amongType();
            }
            return TYPE.matcher(word).matches() ? type : word;
        });
        return words;
    }

    private static int tailStart(List<String> arguments) {
        int start = arguments.size();
        for (Pattern part : TAIL) {
            boolean optionValue = start > 1 && arguments.get(start - 2).equals("--num-worker-threads");
            if (start > 0
                    && !optionValue
                    && part.matcher(arguments.get(start - 1)).matches()) {
                start--;
            }
        }
        return start;
    }

    private static boolean selects(String word, String test) {
        return word.endsWith("*") ? test.startsWith(word.substring(0, word.length() - 1)) : test.equals(word);
    }

    /** A report from us would replace the user's with one that lacks the failures. */
    private Invocation with(List<String> arguments) {
        return new Invocation(
                program.withArguments(arguments).stream()
                        .filter(word -> !word.startsWith(REPORT + "="))
                        .toList(),
                Set.of(REPORT));
    }
}
