package io.clpulse.server.notify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.processors.notify.DeliveryRecords;
import io.clpulse.storage.Archive;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.util.Optional;

/** The notifier's records, in the archive's folder or bucket. */
record ArchivedDeliveries(ArchiveSite site) implements DeliveryRecords {
    @Override
    public Optional<String> read(String name) throws IOException {
        return site.store().readIfHeld(key(name)).map(record -> new String(record, ISO_8859_1));
    }

    @Override
    public void write(String name, String text) throws IOException {
        site.put(key(name), text.getBytes(ISO_8859_1));
    }

    private static String key(String name) {
        return Archive.DELIVERIES + '/' + name;
    }
}
