package io.clpulse.cli.setup;

import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.WaitingSpools;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** Whether a data folder can take runs, and whether any are stuck in it. */
final class FolderCheck {
    private static final long LOW_BYTES = 1L << 30;

    private FolderCheck() {}

    static Checkup of(DataFolder folder, boolean archives) throws IOException {
        folder.prepare();
        if (archives && folder.archivePlace() instanceof ArchivePlace.InFolder) {
            try {
                tryHardLink(Files.createDirectories(folder.archive()));
            } catch (IOException | UnsupportedOperationException e) {
                return Checkup.fail(
                        "cannot write and link a file in %s: %s".formatted(folder.archive(), Problems.reason(e)),
                        "Give --data or --archive a writable folder on a file system with hard links.");
            }
        }
        long freeBytes = folder.root().toFile().getUsableSpace();
        String text = "%s, with %s free".formatted(folder.root(), FileUtils.byteCountToDisplaySize(freeBytes));
        if (freeBytes < LOW_BYTES) {
            return Checkup.warn(text, "Make room, for instance with 'clpulse prune'.");
        }
        String waiting = WaitingSpools.in(folder.spools()).byAddress().entrySet().stream()
                .map(group -> "; " + WaitingSpools.describe(group.getValue().size(), group.getKey()))
                .collect(Collectors.joining());
        return waiting.isEmpty() ? Checkup.ok(text) : Checkup.warn(text + waiting, "Send them with 'clpulse flush'.");
    }

    private static void tryHardLink(Path folder) throws IOException {
        Path file = Files.createTempFile(folder, ".probe", null);
        try {
            Files.delete(Files.createLink(file.resolveSibling(file.getFileName() + ".link"), file));
        } finally {
            Files.delete(file);
        }
    }
}
