package io.clpulse.processors.notify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one receiver has been told, in an append-only file. A consumer's single offset could not say this: one receiver
 * that is down would have every restart repeat messages to all the others.
 */
final class DeliveryJournal {
    private static final Pattern LINE = Pattern.compile("(\\S+) (\\d{1,9}) (-?\\d{1,9});");

    private final Path file;
    private final Map<String, Entry> entries = new HashMap<>();
    private boolean isNew;

    /**
     * @param version the last version dealt with
     * @param announcedTests the number of tests that the receiver heard of, or NOT_OPEN
     */
    record Entry(int version, int announcedTests) {
        static final int NOT_OPEN = -1;
        static final Entry UNSEEN = new Entry(0, NOT_OPEN);

        boolean isAnnounced() {
            return announcedTests != NOT_OPEN;
        }
    }

    DeliveryJournal(Path folder, Receiver receiver) throws IOException {
        file = Files.createDirectories(folder).resolve(receiver.name() + ".log");
        isNew = !Files.exists(file);
        if (!isNew) {
            try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
                lines.map(LINE::matcher).filter(Matcher::matches).forEach(this::load);
            }
        }
    }

    /** Nothing has been recorded for this receiver yet, not even that there was nothing to record. */
    boolean isNew() {
        return isNew;
    }

    Entry get(String alertId) {
        return entries.getOrDefault(alertId, Entry.UNSEEN);
    }

    void record(Map<String, Entry> changes) throws IOException {
        if (changes.isEmpty() && !isNew) {
            return;
        }
        // Each line starts with its line break, so that one torn by a crash cannot spoil the next.
        StringBuilder lines = new StringBuilder();
        changes.forEach(
                (id, entry) -> lines.append("\n" + id + " " + entry.version() + " " + entry.announcedTests() + ";"));
        Files.writeString(file, lines, ISO_8859_1, CREATE, APPEND, DSYNC);
        entries.putAll(changes);
        isNew = false;
    }

    private void load(Matcher line) {
        entries.put(line.group(1), new Entry(Integer.parseInt(line.group(2)), Integer.parseInt(line.group(3))));
    }
}
