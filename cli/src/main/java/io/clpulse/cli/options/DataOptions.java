package io.clpulse.cli.options;

import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.DataFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

public final class DataOptions {
    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: ~/.local/share/clpulse.")
    @Nullable
    Path data;

    @Option(
            names = "--archive",
            paramLabel = "DIR",
            description = "The archive, when several machines share one. Default: archive in the data folder.")
    @Nullable
    Path archive;

    public static Path defaultFolder(Map<String, String> environment) {
        String share = environment.getOrDefault("XDG_DATA_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (share.isEmpty() ? Path.of(home, ".local", "share") : Path.of(share)).resolve("clpulse");
    }

    /** The options that lead another command to the same archive. */
    public List<String> asGiven() {
        if (archive != null) {
            return List.of("--archive", folder().archive().toString());
        }
        return data == null
                ? List.of()
                : List.of("--data", data.toAbsolutePath().normalize().toString());
    }

    /** Touches nothing on disk. */
    public DataFolder folder() {
        Path root = (data != null ? data : defaultFolder(System.getenv()))
                .toAbsolutePath()
                .normalize();
        return archive == null
                ? DataFolder.at(root)
                : new DataFolder(root, archive.toAbsolutePath().normalize());
    }

    /** The folder, created and ready for writing, with this process's log going into it. */
    public DataFolder prepared() {
        DataFolder folder = folder();
        folder.prepare();
        Logging.toFileIn(folder.logs());
        return folder;
    }
}
