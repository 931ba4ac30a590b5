package io.clpulse.cli.execute;

import io.clpulse.cli.explain.ExplainOptions;
import io.clpulse.cli.explain.Explaining;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.executor.explain.ExplainSettings;
import io.clpulse.executor.wrap.Program;
import io.clpulse.schemas.Table;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        sortOptions = false,
        customSynopsis = "clpulse explain [OPTIONS] -- COMMAND...",
        description = "Run a test program, find the launch behind each failure and write a reproducer for it.",
        footer = {
            "",
            "Without --timeout, a test that prints and launches nothing for 60 s counts as hanging.",
            "",
            "Example: clpulse explain --reference pocl --evidence bugs -- ./tests"
        })
public final class ExplainCommand extends ProgramCommand {
    @Mixin
    ExplainOptions options;

    @Override
    public Integer call() {
        Program program = program();
        Duration timeout = watching.timeout();
        Duration idleLimit = timeout == null ? ExplainSettings.IDLE_LIMIT : null;
        Explaining explaining = Explaining.ofEveryFailure(options.settings(timeout, program.foundEnvironment()));
        publish.printNoRuns();
        int status = run(program, idleLimit, explaining);
        Table findings = explaining.table();
        if (!publish.isForPeople()) {
            publish.print(findings);
        }
        return findings.rows().isEmpty() ? status : ExitStatus.NOT_PASSED;
    }
}
