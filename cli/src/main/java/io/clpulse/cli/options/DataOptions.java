package io.clpulse.cli.options;

import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

public final class DataOptions {
    private static final int SERVER_QUERY_MIB = 300;
    private static final int LEAST_QUERY_MIB = 128;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: ~/.local/share/clpulse.")
    @Nullable
    Path data;

    @Option(
            names = "--archive",
            paramLabel = "DIR|URL",
            converter = PlaceConverter.class,
            description = "The archive, when several machines share one: a folder or s3://BUCKET/PREFIX."
                    + " Default: archive in the data folder.")
    @Nullable
    ArchivePlace archive;

    @Option(
            names = "--cache-size",
            paramLabel = "MIB",
            description = "How much of an archive in a bucket the data folder keeps for questions. Default: "
                    + DataFolder.DEFAULT_CACHE_MIB + ".")
    int cacheMib = DataFolder.DEFAULT_CACHE_MIB;

    @Option(
            names = "--query-memory",
            paramLabel = "MIB",
            description = "The memory for all queries of the archive; they spill the rest into the data folder."
                    + " Default: " + SERVER_QUERY_MIB + " for a server, else a quarter of the machine's.")
    @Nullable
    Integer queryMib;

    /** Those of a command, however deep its mixins hold them. */
    public static Optional<DataOptions> of(CommandSpec command) {
        return command.userObject() instanceof DataOptions own
                ? Optional.of(own)
                : command.mixins().values().stream()
                        .flatMap(mixin -> of(mixin).stream())
                        .findFirst();
    }

    /** The limit on this process's queries, or null for the default of a command. */
    public @Nullable Long queryBytes(boolean serving) {
        if (queryMib == null) {
            return serving ? Long.valueOf((long) SERVER_QUERY_MIB << 20) : null;
        }
        if (queryMib < LEAST_QUERY_MIB) {
            throw new InputException(
                    "--query-memory must be at least %d, not %d.".formatted(LEAST_QUERY_MIB, queryMib));
        }
        return (long) queryMib << 20;
    }

    public static Path defaultFolder(Map<String, String> environment) {
        String share = environment.getOrDefault("XDG_DATA_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (share.isEmpty() ? Path.of(home, ".local", "share") : Path.of(share)).resolve("clpulse");
    }

    /** The options that lead another command to the same archive. */
    public List<String> asGiven() {
        if (archive != null) {
            return List.of("--archive", archive.toString());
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
        if (cacheMib < 1) {
            throw new InputException("--cache-size must be at least 1, not %d.".formatted(cacheMib));
        }
        return new DataFolder(
                root, archive != null ? archive : DataFolder.at(root).archivePlace(), (long) cacheMib << 20);
    }

    /** The folder, created and ready for writing, with this process's log going into it. */
    public DataFolder prepared() {
        DataFolder folder = folder();
        folder.prepare();
        Logging.toFileIn(folder.logs());
        return folder;
    }
}
