package io.clpulse.executor.run;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.piglit.ProgramFiles;
import io.clpulse.executor.suites.BuiltInSuite;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the suites and paths that a user named into tests. */
public final class Catalog {
    /** The suite of every test that comes from a file. */
    public static final String FILES = "piglit";

    private Catalog() {}

    /** Built-in suites come first, and are all taken when nothing is named. Their names win over a folder's. */
    public static List<Entry> of(List<String> targets) {
        Set<BuiltInSuite> suites =
                targets.isEmpty() ? EnumSet.allOf(BuiltInSuite.class) : EnumSet.noneOf(BuiltInSuite.class);
        List<Path> paths = new ArrayList<>();
        for (String target : targets) {
            BuiltInSuite.named(target).ifPresentOrElse(suites::add, () -> paths.add(existing(target)));
        }
        List<Entry> entries = new ArrayList<>();
        for (BuiltInSuite suite : suites) {
            for (TestCase test : suite.tests()) {
                entries.add(new Entry(entries.size(), Names.of(suite), test, null));
            }
        }
        ProgramFiles.find(paths).forEach((file, test) -> entries.add(new Entry(entries.size(), FILES, test, file)));
        return entries;
    }

    public static boolean isPath(String target) {
        return BuiltInSuite.named(target).isEmpty();
    }

    private static Path existing(String target) {
        Path path = Path.of(target);
        if (target.isEmpty() || Files.notExists(path)) {
            String suites = Arrays.stream(BuiltInSuite.values()).map(Names::of).collect(Collectors.joining(", "));
            throw new InputException("there is no file or folder '%s'. Check the path, or name a built-in suite: %s."
                    .formatted(target, suites));
        }
        return path;
    }
}
