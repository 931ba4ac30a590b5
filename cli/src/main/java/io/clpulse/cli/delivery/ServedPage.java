package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.DataFolder;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The address of the page that serves a data folder, which lies there for the folder's commands to link to. */
public record ServedPage(Path file) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServedPage.class);

    /** A link is not worth failing for. */
    public static ServedPage announce(DataFolder folder, URI page) {
        try {
            Files.writeString(fileIn(folder), page + "\n");
        } catch (IOException e) {
            LOG.debug("Cannot note the page's address", e);
        }
        return new ServedPage(fileIn(folder));
    }

    static Optional<URI> of(DataFolder folder) {
        try {
            return Optional.of(new URI(Files.readString(fileIn(folder)).strip()))
                    .filter(URI::isAbsolute);
        } catch (IOException | URISyntaxException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.debug("Cannot take back the page's address", e);
        }
    }

    private static Path fileIn(DataFolder folder) {
        return folder.root().resolve("page.url");
    }
}
