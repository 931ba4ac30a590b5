package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.Table;
import io.clpulse.storage.ArchiveCopy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Copy the archive as it stands, also beside a running server. A repeat copies only what is new.")
public final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TARGET", description = "A new or empty folder, or an earlier backup of this archive.")
    Path target = Path.of("");

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        Path folder = target.toAbsolutePath().normalize();
        ArchiveCopy.Result copy = ArchiveCopy.between(data.folder().archive(), folder);
        format.print(new Table(
                List.of("commits", "files", "evidence", "copied_files", "copied_bytes", "deleted_files"),
                List.of(List.<@Nullable Object>of(
                        copy.commits(),
                        copy.files(),
                        copy.pieces(),
                        copy.copiedFiles(),
                        copy.copiedBytes(),
                        copy.deletedFiles()))));
        Terminal.out().flush();
        Terminal.note("The backup is whole. Read it with --archive " + folder);
        return ExitStatus.OK;
    }
}
