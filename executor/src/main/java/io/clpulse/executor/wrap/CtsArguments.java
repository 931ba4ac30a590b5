package io.clpulse.executor.wrap;

import io.clpulse.executor.opencl.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The arguments of a Khronos CTS program. It takes its options out wherever they stand. What is left is words, most of
 * them names of tests, and then a tail that chooses the device.
 */
final class CtsArguments {
    private static final Pattern TYPE = Pattern.compile("cpu|gpu|accelerator|default|all|custom|CL_DEVICE_TYPE_\\w+");

    /** The program reads these backwards from the end, each at most once. */
    private static final List<Pattern> TAIL = List.of(
            Pattern.compile("randomize"),
            Pattern.compile("\\d+"),
            TYPE,
            Pattern.compile("id\\d+"),
            Pattern.compile("pid\\d+"));

    private static final Pattern WITH_VALUE =
            Pattern.compile("--num-\\w+-threads|--compilation-[\\w-]+|--spirv-(?:validator|[\\w-]+-path)|-kernel");

    /** The size of the thread pool, and test_thread_dimensions' limits. In some programs they take no value. */
    private static final Pattern WITH_NUMBER = Pattern.compile("-[tnbx]");

    private final List<String> all;
    private final List<Integer> words = new ArrayList<>();
    private final List<Integer> tail = new ArrayList<>();

    CtsArguments(List<String> all) {
        this.all = all;
        int index = 0;
        while (index < all.size()) {
            String word = all.get(index);
            boolean numberNext = index + 1 < all.size() && all.get(index + 1).matches("\\d+");
            if (!word.startsWith("-")) {
                words.add(index);
            }
            boolean takesValue = WITH_VALUE.matcher(word).matches()
                    || (numberNext && WITH_NUMBER.matcher(word).matches());
            index += takesValue ? 2 : 1;
        }
        for (Pattern part : TAIL) {
            if (!words.isEmpty()
                    && part.matcher(all.get(words.get(words.size() - 1))).matches()) {
                tail.add(0, words.remove(words.size() - 1));
            }
        }
    }

    /** Those before the tail that are no option or option's value. */
    List<String> words() {
        return words.stream().map(all::get).toList();
    }

    List<String> options() {
        return IntStream.range(0, all.size())
                .filter(index -> !words.contains(index) && !tail.contains(index))
                .mapToObj(all::get)
                .toList();
    }

    boolean hasTail() {
        return !tail.isEmpty();
    }

    /** With these tests in place of the words that chose tests. */
    List<String> choosing(List<String> tests, Predicate<String> choosesTests) {
        Stream<String> head = IntStream.range(0, all.size())
                .filter(index -> !tail.contains(index) && !(words.contains(index) && choosesTests.test(all.get(index))))
                .mapToObj(all::get);
        return Stream.of(head, tests.stream(), tail.stream().map(all::get))
                .flatMap(part -> part)
                .toList();
    }

    /** With the words of the tail naming this device. Variables say what they leave open. */
    List<String> on(Device device) {
        List<String> changed = new ArrayList<>(all);
        for (int index : tail) {
            String word = all.get(index);
            if (word.startsWith("pid")) {
                changed.set(index, "pid" + device.place().platform());
            } else if (word.startsWith("id")) {
                changed.set(index, "id" + device.place().amongType());
            } else if (TYPE.matcher(word).matches()) {
                changed.set(index, device.type());
            }
        }
        return changed;
    }
}
