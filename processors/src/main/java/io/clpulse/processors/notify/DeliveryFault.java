package io.clpulse.processors.notify;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/**
 * Why a receiver takes no notifications, as the notifier records it for the page.
 *
 * @param pending the messages that wait
 */
public record DeliveryFault(String receiver, Instant since, Instant triedAt, int pending, String reason) {
    public static final String SUFFIX = ".fault";

    /** Empty for the record of a receiver that is well. */
    public static Optional<DeliveryFault> read(DeliveryRecords records, String receiver) throws IOException {
        return records.read(receiver + SUFFIX)
                .map(text -> text.split(" ", 4))
                .filter(fields -> fields.length == 4)
                .map(fields -> new DeliveryFault(
                        receiver,
                        Instant.parse(fields[0]),
                        Instant.parse(fields[1]),
                        Integer.parseInt(fields[2]),
                        fields[3]));
    }

    static void clear(DeliveryRecords records, String receiver) throws IOException {
        records.write(receiver + SUFFIX, "");
    }

    void write(DeliveryRecords records) throws IOException {
        records.write(receiver + SUFFIX, since + " " + triedAt + " " + pending + " " + reason);
    }
}
