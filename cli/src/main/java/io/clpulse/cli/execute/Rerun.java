package io.clpulse.cli.execute;

import io.clpulse.cli.process.Installation;
import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.executor.run.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the command that runs just one test again.
 *
 * @param options those of the first command that can change a verdict
 */
record Rerun(List<String> options) {
    String of(Entry entry) {
        List<String> words = new ArrayList<>(List.of(Installation.launcher(), "run"));
        Path file = entry.file();
        if (file == null) {
            words.addAll(List.of(entry.suite(), "--filter", "^" + entry.test().name() + "$"));
        } else {
            words.add((file.toString().startsWith("-") ? Path.of(".").resolve(file) : file).toString());
        }
        if (entry.test().mode() == TestCase.Mode.NIGHTLY) {
            words.addAll(List.of("--mode", "nightly"));
        }
        words.addAll(options);
        return ShellWords.join(words);
    }
}
