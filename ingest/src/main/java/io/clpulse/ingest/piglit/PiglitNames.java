package io.clpulse.ingest.piglit;

import io.clpulse.ingest.text.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that piglit gives its tests. */
public final class PiglitNames {
    private static final Pattern PROGRAM_FILE = Pattern.compile("(?:^|/)([^/]+)\\.(?:cl|program_test)$");
    private static final Pattern TREE = Pattern.compile("(?:^|/)(?:tests/cl/program|(generated_tests)/cl)/(.+)/[^/]+$");
    private static final Pattern SOURCE_GROUP = Pattern.compile("tests/cl/(api|custom|interop)/");
    private static final String UNNAMED = "(unnamed)";

    private PiglitNames() {}

    /** For a program test: its name in piglit if it lies in a piglit tree, else its file name without the extension. */
    public static Optional<String> ofFile(String path) {
        String slashed = path.replace('\\', '/');
        Matcher file = PROGRAM_FILE.matcher(slashed);
        if (!file.find()) {
            return Optional.empty();
        }
        Matcher tree = TREE.matcher(slashed);
        return Optional.of(
                tree.find()
                        ? lowerCase("program@" + group(tree.group(2), tree.group(1) != null) + "@" + file.group(1))
                        : file.group(1));
    }

    static Optional<String> ofCommand(List<String> words) {
        return words.stream()
                .skip(1)
                .map(Excerpt::clip)
                .flatMap(word -> ofFile(word).stream())
                .reduce((config, program) -> program);
    }

    /** From the heading of a test's output, for want of its command. */
    static String ofHeading(String title, String source) {
        Matcher group = SOURCE_GROUP.matcher(source.replace('\\', '/'));
        String name = title.isBlank() ? UNNAMED : lowerCase(title.strip());
        return group.find() ? group.group(1) + "@" + name : name;
    }

    static String ofSubtest(String printed) {
        return printed.isBlank() ? "(null)" : lowerCase(printed.strip());
    }

    private static String group(String folders, boolean generated) {
        if (generated) {
            return "execute@" + folders.split("/", -1)[0];
        }
        return folders.startsWith("execute/builtin/") ? "execute" : folders.replace('/', '@');
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
