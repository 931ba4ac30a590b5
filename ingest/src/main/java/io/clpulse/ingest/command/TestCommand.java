package io.clpulse.ingest.command;

import io.clpulse.ingest.command.OptionStyle.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * What a test program's command line says about its run. A word that is not known to be harmless is an argument, since
 * leaving it out would let the results of one configuration excuse those of another.
 *
 * @param arguments those that make its tests other tests, without folders; empty if there are none
 * @param selection each option or name that narrows the suite
 */
public record TestCommand(String arguments, List<String> selection) {
    private static final Pattern SHELL = Pattern.compile("(?:.*/)?(?:ba|da|z)?sh");
    private static final Pattern PYTHON = Pattern.compile("(?:.*/)?python[\\d.]*");
    private static final Pattern SHELL_TEXT = Pattern.compile("-[a-z]*c");
    private static final Pattern OPTION = Pattern.compile("--|-[A-Za-z]");
    private static final Pattern CTS_DEVICE = Pattern.compile("cpu|gpu|accelerator|default|all|custom|p?id\\d+");
    private static final Pattern CTS_TAIL = Pattern.compile(CTS_DEVICE + "|CL_DEVICE_TYPE_\\w+|\\d+|randomize");
    private static final int CTS_TAIL_WORDS = 5;
    private static final String GTEST_FILTER = "--gtest_filter=";

    /** For a command that a log shows. Its first word is the program. */
    public static TestCommand of(List<String> command, OptionStyle style, Predicate<String> isTest) {
        return of(command, style, isTest, path -> false);
    }

    /**
     * For a command on this machine.
     *
     * @param style used unless the program's name gives one
     * @param isTest whether the program listed or ran a test of this name
     * @param exists whether a relative path names a file or folder
     */
    public static TestCommand of(
            List<String> command, OptionStyle style, Predicate<String> isTest, Predicate<String> exists) {
        if (command.isEmpty()) {
            return new TestCommand("", List.of());
        }
        if (command.size() > 2
                && PYTHON.matcher(command.get(0)).matches()
                && command.get(1).equals("-m")) {
            TestCommand module = of(command.subList(2, command.size()), style, isTest, exists);
            return new TestCommand(("-m " + command.get(2) + " " + module.arguments).strip(), module.selection);
        }
        OptionStyle own = OptionStyle.ofProgram(command.get(0)).orElse(style);
        List<String> words = argumentsOf(command);
        List<String> kept = new ArrayList<>();
        List<String> selection = new ArrayList<>();
        int index = 0;
        while (index < words.size()) {
            String word = words.get(index);
            Role role = own == OptionStyle.CTS
                    ? ctsRole(words, index, isTest)
                    : own.roleOf(StringUtils.substringBefore(word, "="));
            index++;
            if (role == Role.MATTERS) {
                kept.add(word.isEmpty() ? "''" : CommandWords.withoutFolder(word, exists));
                continue;
            }
            if (index < words.size()
                    && own.takesValue(word)
                    && !OPTION.matcher(words.get(index)).lookingAt()) {
                word += (word.startsWith("--") ? "=" : " ") + words.get(index++);
            }
            if (role == Role.SELECTS) {
                select(word, selection);
            }
        }
        if (own == OptionStyle.PIGLIT_RUN
                && kept.size() > 2
                && !kept.get(kept.size() - 1).startsWith("-")) {
            // In "piglit run PROFILE RESULTS", the last word names the report.
            kept.remove(kept.size() - 1);
        }
        return new TestCommand(String.join(" ", kept), List.copyOf(selection));
    }

    /** The words that a shell is given as one text count one by one. */
    private static List<String> argumentsOf(List<String> command) {
        List<String> words = new ArrayList<>();
        boolean shell = SHELL.matcher(command.get(0)).matches();
        for (int index = 1; index < command.size(); index++) {
            boolean text = shell && SHELL_TEXT.matcher(command.get(index - 1)).matches();
            words.addAll(text ? CommandWords.split(command.get(index)) : List.of(command.get(index)));
        }
        return words;
    }

    /** The number in the tail is the count of elements, which matters. */
    private static Role ctsRole(List<String> words, int index, Predicate<String> isTest) {
        String word = words.get(index);
        if (isTest.test(word)) {
            return Role.SELECTS;
        }
        boolean inTail = words.size() - index <= CTS_TAIL_WORDS
                && words.subList(index, words.size()).stream().allMatch(CTS_TAIL.asMatchPredicate());
        return inTail && CTS_DEVICE.matcher(word).matches()
                ? Role.IMMATERIAL
                : OptionStyle.CTS.roleOf(StringUtils.substringBefore(word, "="));
    }

    /** Of GoogleTest's filters only the last counts, and a star is none. */
    private static void select(String word, List<String> selection) {
        if (word.startsWith(GTEST_FILTER)) {
            selection.removeIf(earlier -> earlier.startsWith(GTEST_FILTER));
        }
        if (!word.equals(GTEST_FILTER + "*")) {
            selection.add(word);
        }
    }
}
