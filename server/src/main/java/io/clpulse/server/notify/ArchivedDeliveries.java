package io.clpulse.server.notify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.processors.notify.DeliveryRecords;
import io.clpulse.storage.Archive;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** The notifier's records, in the archive's folder or bucket. */
record ArchivedDeliveries(ArchiveSite site) implements DeliveryRecords {
    @Override
    public Optional<String> read(String name) throws IOException {
        try {
            return Optional.of(new String(site.store().read(key(name)), ISO_8859_1));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void write(String name, String text) throws IOException {
        site.put(key(name), text.getBytes(ISO_8859_1));
    }

    private static String key(String name) {
        return Archive.DELIVERIES + '/' + name;
    }
}
