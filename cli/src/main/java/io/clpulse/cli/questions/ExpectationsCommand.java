package io.clpulse.cli.questions;

import static io.clpulse.cli.terminal.TerminalText.count;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.query.questions.ExpectationFiles;
import io.clpulse.storage.Database;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(description = "Write one of Mesa's expectation files from a lane's history.")
public final class ExpectationsCommand implements Callable<Integer> {
    enum Kind {
        FAILS,
        FLAKES,
        SKIPS
    }

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    QueryOptions query = new QueryOptions();

    @Parameters(
            paramLabel = "fails|flakes|skips",
            description =
                    "Broken tests, for --baseline; flaky ones, for --flakes; or those that always time out, for --skips.")
    Kind kind = Kind.FAILS;

    @Override
    public Integer call() {
        try (Database database = query.open()) {
            ExpectationFiles files = ExpectationFiles.of(database, query.scope(database));
            List<String> lines =
                    switch (kind) {
                        case FAILS -> files.fails();
                        case FLAKES -> files.flakes();
                        case SKIPS -> files.skips();
                    };
            PrintWriter out = spec.commandLine().getOut();
            out.println("# "
                    + TerminalText.safe(
                            Words.lane(files.lane().suite(), files.lane().device())));
            lines.forEach(out::println);
            Terminal.note(count(lines.size(), "line") + " from " + count(files.runCount(), "run"));
        }
        return ExitStatus.OK;
    }
}
