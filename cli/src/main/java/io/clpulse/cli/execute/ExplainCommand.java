package io.clpulse.cli.execute;

import io.clpulse.cli.explain.ExplainOptions;
import io.clpulse.cli.explain.Explaining;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.executor.wrap.Program;
import io.clpulse.schemas.Table;
import java.time.Duration;
import java.util.concurrent.Callable;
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
public final class ExplainCommand implements Callable<Integer> {
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(60);

    @Mixin
    ExplainOptions options;

    @Mixin
    ExecOptions exec;

    @Override
    public Integer call() {
        Program program = exec.program();
        Duration timeout = exec.watching.timeout();
        Duration idleLimit = timeout == null ? IDLE_LIMIT : null;
        Explaining explaining = Explaining.ofEveryFailure(options.settings(timeout, program.foundEnvironment()));
        exec.publish.printNoRuns();
        int status = exec.run(program, idleLimit, explaining);
        Table findings = explaining.table();
        if (!exec.publish.isForPeople()) {
            exec.publish.print(findings);
        }
        return findings.rows().isEmpty() ? status : ExitStatus.NOT_PASSED;
    }
}
