package io.clpulse.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names the folder into which a DuckDB spills. DuckDB creates it when it first does. */
final class SpillFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SpillFolder.class);
    private static final Pattern NAME = Pattern.compile("spill-(\\d{1,18})-[-0-9a-f]{36}");

    private SpillFolder() {}

    /** Clears what ended processes left there. Whoever may only read the data folder spills among temporary files. */
    static Path in(@Nullable Path dataFolder) {
        String name = "spill-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
        if (dataFolder == null || !Files.isDirectory(dataFolder) || !Files.isWritable(dataFolder)) {
            return Path.of(System.getProperty("java.io.tmpdir"), "clpulse-" + name);
        }
        try {
            for (Path folder : list(dataFolder)) {
                if (isLeftOver(folder)) {
                    for (Path file : list(folder)) {
                        Files.deleteIfExists(file);
                    }
                    Files.deleteIfExists(folder);
                }
            }
        } catch (IOException e) {
            LOG.debug("Cannot clear what earlier queries spilled into {}", dataFolder, e);
        }
        return dataFolder.resolve(name);
    }

    private static boolean isLeftOver(Path folder) {
        Matcher name = NAME.matcher(folder.getFileName().toString());
        return name.matches() && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty();
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
