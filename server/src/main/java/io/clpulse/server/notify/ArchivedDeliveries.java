package io.clpulse.server.notify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.processors.notify.DeliveryFault;
import io.clpulse.processors.notify.DeliveryRecords;
import io.clpulse.storage.Archive;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The notifier's records, in the archive's folder or bucket. */
public record ArchivedDeliveries(ArchiveSite site) implements DeliveryRecords {
    @Override
    public Optional<String> read(String name) throws IOException {
        return site.store().readIfHeld(key(name)).map(record -> new String(record, ISO_8859_1));
    }

    @Override
    public void write(String name, String text) throws IOException {
        site.put(key(name), text.getBytes(ISO_8859_1));
    }

    /** The receivers that took nothing at their last try, by name. One that nobody has tried for a week was removed. */
    public List<DeliveryFault> faults() {
        try {
            List<DeliveryFault> faults = new ArrayList<>();
            for (ObjectStore.Entry entry : site.store().list(Archive.DELIVERIES)) {
                String name = entry.name();
                if (name.endsWith(DeliveryFault.SUFFIX) && entry.bytes() > 0) {
                    DeliveryFault.read(this, name.substring(0, name.length() - DeliveryFault.SUFFIX.length()))
                            .filter(fault ->
                                    fault.triedAt().isAfter(Instant.now().minus(Duration.ofDays(7))))
                            .ifPresent(faults::add);
                }
            }
            faults.sort(Comparator.comparing(DeliveryFault::receiver));
            return faults;
        } catch (IOException e) {
            throw site.readFailure(e);
        }
    }

    private static String key(String name) {
        return Archive.DELIVERIES + '/' + name;
    }
}
