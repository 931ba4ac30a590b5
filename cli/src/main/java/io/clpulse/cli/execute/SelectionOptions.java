package io.clpulse.cli.execute;

import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.executor.run.IdRanges;
import io.clpulse.executor.run.Selection;
import io.clpulse.executor.run.Shard;
import io.clpulse.schemas.problem.InputException;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that choose tests. */
final class SelectionOptions {
    @Option(names = "--filter", paramLabel = "REGEX", description = "Only the tests with a match in their name.")
    @Nullable
    String filter;

    @Option(names = "--filter-id", paramLabel = "IDS", description = "Only these ids from --list, as in 1,4-7,12-.")
    @Nullable
    String ids;

    @Option(names = "--mode", paramLabel = "MODE", description = "precommit (the default), nightly or all.")
    Mode mode = Mode.PRECOMMIT;

    @Option(names = "--shard", paramLabel = "I/N", description = "Only every Nth selected test, from the Ith.")
    @Nullable
    String shard;

    Selection selection() {
        return new Selection(
                mode,
                read("--filter", filter, Pattern::compile),
                read("--filter-id", ids, IdRanges::new),
                read("--shard", shard, Shard::parse));
    }

    private static <T> @Nullable T read(String option, @Nullable String text, Function<String, T> parser) {
        try {
            return text == null ? null : parser.apply(text);
        } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new InputException(option + " is wrong: " + problem + ". See 'clpulse run --help'.", e);
        }
    }
}
