package io.clpulse.cli.execute;

import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.executor.run.IdRanges;
import io.clpulse.executor.run.Selection;
import io.clpulse.executor.run.Shard;
import io.clpulse.schemas.problem.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of {@code run} and {@code suite} that choose devices and tests. */
final class ChoiceOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description =
                    "An index, a part of a name, or all. Repeatable. Default: the first GPU, else the first device.")
    List<String> devices = new ArrayList<>();

    @Option(names = "--list", description = "List the selected tests and run nothing.")
    boolean list;

    @Option(names = "--filter", paramLabel = "REGEX", description = "Only the tests with a match in their name.")
    @Nullable
    String filter;

    @Option(names = "--shard", paramLabel = "I/N", description = "Only every Nth selected test, from the Ith.")
    @Nullable
    String shard;

    Selection selection() {
        return selection(Mode.PRECOMMIT, null);
    }

    Selection selection(Mode mode, @Nullable String ids) {
        return new Selection(
                mode,
                read("--filter", filter, Pattern::compile),
                read("--filter-id", ids, IdRanges::new),
                read("--shard", shard, Shard::parse));
    }

    private <T> @Nullable T read(String option, @Nullable String text, Function<String, T> parser) {
        try {
            return text == null ? null : parser.apply(text);
        } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new InputException(
                    "%s is wrong: %s. See 'clpulse %s --help'.".formatted(option, problem, command.name()), e);
        }
    }
}
