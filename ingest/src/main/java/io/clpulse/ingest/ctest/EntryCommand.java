package io.clpulse.ingest.ctest;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.harness.Origin;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** An entry's command and environment, as far as the log shows them. */
final class EntryCommand {
    static final String VERBOSE_LABEL = "Test command: ";

    /** Selections that may come from outside the entry, each with the flag or variable by which it is the entry's. */
    private static final Map<String, String> SETTINGS = Map.of(
            "--gtest_filter=", "gtest_filter",
            "--gtest_param_filter=", "gtest_param_filter",
            "shard ", "gtest_shard_index");

    private final Origin origin;
    private final Set<String> ownSettings = new HashSet<>();
    private boolean inEnvironment;

    /** Entries that differ only in GoogleTest's flags, as those of gtest_discover_tests do, are one program. */
    EntryCommand(String line) {
        List<String> words = CommandWords.split(line);
        String program =
                words.stream().filter(word -> !word.startsWith("--gtest_")).collect(Collectors.joining(" "));
        origin = new Origin(
                program,
                TestCommand.of(words, OptionStyle.COMMON, word -> false).arguments());
        noteSettings(line);
    }

    Origin origin() {
        return origin;
    }

    /** Returns whether the line is one that -V prints between the command and the process's output. */
    boolean readDetail(String line) {
        if (line.startsWith("Test timeout ")) {
            inEnvironment = false;
            return true;
        }
        inEnvironment |= line.startsWith("Environment variable");
        if (inEnvironment) {
            noteSettings(line);
        }
        return inEnvironment || line.startsWith("Working Directory: ");
    }

    /** Brief output hides tests wherever its flag came from. */
    boolean owns(String selection) {
        return !selection.contains("--gtest_brief")
                && SETTINGS.entrySet().stream()
                        .allMatch(setting ->
                                !selection.contains(setting.getKey()) || ownSettings.contains(setting.getValue()));
    }

    private void noteSettings(String line) {
        SETTINGS.values().stream()
                .filter(line.toLowerCase(Locale.ROOT)::contains)
                .forEach(ownSettings::add);
    }
}
