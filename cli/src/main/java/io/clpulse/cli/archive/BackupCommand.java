package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.options.PlaceConverter;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.schemas.Table;
import io.clpulse.storage.ArchiveCopy;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Copy the archive to a folder or bucket, also beside a running server. A repeat copies only what is new.")
public final class BackupCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "TARGET",
            converter = PlaceConverter.class,
            description = "A folder or s3://BUCKET/PREFIX that is new, empty, or an earlier backup of this archive.")
    ArchivePlace target;

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        DataFolder folder = data.folder();
        ArchiveCopy.Result copy = ArchiveCopy.between(ArchiveSites.of(folder), ArchiveSites.of(target, folder));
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
        Terminal.note("The backup is whole. Read it with --archive " + target);
        return ExitStatus.OK;
    }
}
