package io.clpulse.cli.questions;

import static io.clpulse.cli.terminal.TerminalText.count;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.query.questions.ExpectationFile;
import io.clpulse.query.questions.Questions;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(description = "Write one of Mesa's expectation files from a lane's history.")
public final class ExpectationsCommand implements Callable<Integer> {

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    QueryOptions query = new QueryOptions();

    @Parameters(
            paramLabel = "fails|flakes|skips",
            description =
                    "Broken tests, for --baseline; flaky ones, for --flakes; or those that always time out, for --skips.")
    ExpectationFile.Kind kind = ExpectationFile.Kind.FAILS;

    @Override
    public Integer call() {
        try (Questions questions = query.open()) {
            ExpectationFile file = questions.expectations(query.scope(questions), kind);
            PrintWriter out = spec.commandLine().getOut();
            out.println("# "
                    + TerminalText.safe(
                            Wording.lane(file.lane().suite(), file.lane().device())));
            file.lines().forEach(out::println);
            Terminal.note(count(file.lines().size(), "line") + " from " + count(file.runs(), "run"));
        }
        return ExitStatus.OK;
    }
}
