package io.clpulse.cli.execute;

import io.clpulse.cli.explain.ExplainFlag;
import io.clpulse.executor.wrap.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "exec",
        sortOptions = false,
        customSynopsis = "clpulse exec [OPTIONS] -- COMMAND...",
        description = "Run a test program, read its output as it comes and trace its launches.",
        footer = {"", "Example: clpulse exec --timeout 60 --retry 1 -- ./tests --gtest_filter='Blur.*'"})
public final class ExecCommand extends ProgramCommand {
    @Mixin
    ExplainFlag explain;

    @Override
    public Integer call() {
        Program program = program();
        return run(program, null, explain.explaining(watching.timeout(), program.foundEnvironment()));
    }
}
