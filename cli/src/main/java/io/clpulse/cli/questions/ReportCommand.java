package io.clpulse.cli.questions;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Describe one run: what failed and why, what is flaky, and how long its launches took.")
public final class ReportCommand implements Callable<Integer> {
    @Mixin
    QueryOptions query = new QueryOptions();

    @Mixin
    AnswerOptions answer = new AnswerOptions();

    @Parameters(arity = "0..1", paramLabel = "RUN", description = "A run's id, or its start or end. Default: latest.")
    String reference = "latest";

    @Option(
            names = "--section",
            paramLabel = "SECTION",
            description = "Only tests, groups, timing, kernel_findings, stacks, builds or api_errors."
                    + " Default: all, and for csv tests.")
    @Nullable
    ReportSection section;

    @Override
    public Integer call() throws IOException {
        try (Questions questions = query.open()) {
            Run run = questions.findRun(reference, query.scope(questions));
            switch (answer.format) {
                case JUNIT -> {
                    if (section != null || answer.limit != null) {
                        throw new InputException("a JUnit report is always whole; leave out --section and --limit");
                    }
                    JunitReport.print(List.of(RunResults.stored(questions, run)), Ruling.NONE, answer.out());
                }
                case JSON -> {
                    ReportData data = new ReportData(questions, run, answer.limit(0));
                    if (section == null) {
                        data.printWholeAsJson(answer.out());
                    } else {
                        data.print(section, TableFormat.JSON, answer.out());
                    }
                }
                case CSV ->
                    new ReportData(questions, run, answer.limit(0))
                            .print(section == null ? ReportSection.TESTS : section, TableFormat.CSV, answer.out());
                default -> answer.print(new ReportDocument(questions, run, query, answer).of(section));
            }
            if (!"completed".equals(run.ending()) && answer.isForPrograms()) {
                Terminal.warn(Wording.unfinished(run));
            }
        }
        return ExitStatus.OK;
    }
}
