package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.iceberg.IcebergSettings;
import io.clpulse.iceberg.IcebergTables;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.commit.ArchiveSite;
import java.time.Clock;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Merge and index the archive's files and update its Iceberg tables, as a server does by itself.")
public final class CompactCommand implements Callable<Integer> {
    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    IcebergOptions iceberg = new IcebergOptions();

    @Override
    public Integer call() {
        IcebergSettings settings = iceberg.settings();
        ArchiveSite site = ArchiveSites.of(data.folder());
        // Refuses a place without an archive, where opening it for writing would create one.
        Database.open(site).close();
        Archive archive = Archive.open(site);
        Terminal.note("Compacting %s. It is safe to interrupt this."
                .formatted(TerminalText.count(archive.dataFiles(), "file")));
        archive.compact();
        Terminal.note("The archive has %s.".formatted(TerminalText.count(archive.dataFiles(), "file")));
        try (IcebergTables tables = new IcebergTables(archive, settings, Clock.systemUTC())) {
            tables.follow(() -> false);
        }
        return ExitStatus.OK;
    }
}
