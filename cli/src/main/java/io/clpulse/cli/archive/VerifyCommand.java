package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.storage.ArchiveProblem;
import io.clpulse.storage.IntegrityCheck;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Read the whole archive and name any damage. Exits with 1 if there is some.")
public final class VerifyCommand implements Callable<Integer> {
    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        IntegrityCheck.Result result = IntegrityCheck.of(ArchiveSites.of(data.folder()));
        if (format.format() == TableFormat.TABLE) {
            // A table would cut the long paths and sentences short.
            result.problems().forEach(VerifyCommand::print);
        } else {
            format.print(new Table(
                    List.of("kind", "damage", "path", "problem", "remedy"),
                    result.problems().stream().map(VerifyCommand::row).toList()));
        }
        Terminal.out().flush();
        Terminal.note("Read %s with %s, and %s of evidence. The archive is %s."
                .formatted(
                        TerminalText.count(result.files(), "file"),
                        TerminalText.count(result.rows(), "row"),
                        TerminalText.count(result.pieces(), "piece"),
                        result.isDamaged() ? "damaged" : "whole"));
        return result.isDamaged() ? ExitStatus.NOT_PASSED : ExitStatus.OK;
    }

    private static void print(ArchiveProblem problem) {
        Terminal.out().println(TerminalText.safe(problem.path() + ": " + problem.problem()));
        Terminal.out().println("  " + problem.kind().remedy());
    }

    private static List<@Nullable Object> row(ArchiveProblem problem) {
        ArchiveProblem.Kind kind = problem.kind();
        return List.<@Nullable Object>of(
                Names.of(kind), kind.isDamage(), problem.path(), problem.problem(), kind.remedy());
    }
}
