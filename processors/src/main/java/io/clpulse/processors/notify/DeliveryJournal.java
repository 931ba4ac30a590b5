package io.clpulse.processors.notify;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one receiver has been told. A consumer's single offset could not say this: one receiver that is down would have
 * every restart repeat messages to all the others.
 *
 * <p>A bucket cannot append, so {@code NAME.log} has every alert and is seldom written, and {@code NAME.recent} has those
 * that differ from it. During a hand-over two notifiers may overwrite each other's records. That only takes an entry
 * back, which repeats a message, and each restores what it knows when it next reads them.
 */
final class DeliveryJournal {
    private static final Pattern LINE = Pattern.compile("(\\S+) (\\d{1,9}) (-?\\d{1,9});");
    private static final int MOST_RECENT_ENTRIES = 200;

    private final DeliveryRecords records;
    private final String logName;
    private final String recentName;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<String, Entry> recent = new HashMap<>();
    private boolean isNew = true;
    private boolean isStored;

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

    DeliveryJournal(DeliveryRecords records, Receiver receiver) {
        this.records = records;
        logName = receiver.name() + ".log";
        recentName = receiver.name() + ".recent";
    }

    /** Adds what the records say to what this notifier knows. */
    void load() throws IOException {
        // In this order, entries that another notifier moves to the log meanwhile are seen in one of them.
        Optional<String> recentText = records.read(recentName);
        Optional<String> logText = records.read(logName);
        Map<String, Entry> logged = parse(logText.orElse(""));
        Map<String, Entry> stored = new HashMap<>(logged);
        stored.putAll(parse(recentText.orElse("")));
        stored.forEach((id, entry) -> entries.merge(id, entry, DeliveryJournal::safer));
        recent.clear();
        recent.putAll(entries);
        recent.entrySet().removeIf(known -> known.getValue().equals(logged.get(known.getKey())));
        isNew &= logText.isEmpty() && recentText.isEmpty();
        isStored = !isNew && entries.equals(stored);
    }

    /** Nothing has been recorded for this receiver yet, not even that there was nothing to record. */
    boolean isNew() {
        return isNew;
    }

    Entry get(String alertId) {
        return entries.getOrDefault(alertId, Entry.UNSEEN);
    }

    /** What cannot be stored is remembered, and stored with the next call. */
    void record(Map<String, Entry> changes) throws IOException {
        entries.putAll(changes);
        recent.putAll(changes);
        isStored &= changes.isEmpty();
        if (isStored) {
            return;
        }
        if (isNew || recent.size() > MOST_RECENT_ENTRIES) {
            records.write(logName, text(entries));
            recent.clear();
        }
        if (!isNew) {
            records.write(recentName, text(recent));
        }
        isNew = false;
        isStored = true;
    }

    /** Of two accounts of one alert. A receiver that may have heard of its opening must hear of its end. */
    private static Entry safer(Entry known, Entry stored) {
        if (known.isAnnounced() != stored.isAnnounced()) {
            return known.isAnnounced() ? known : stored;
        }
        return stored.version() > known.version() ? stored : known;
    }

    /** The last line of an alert counts. Release 0.1.0 appended to its log, so a line may be torn. */
    private static Map<String, Entry> parse(String text) {
        Map<String, Entry> parsed = new HashMap<>();
        text.lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> parsed.put(
                        line.group(1), new Entry(Integer.parseInt(line.group(2)), Integer.parseInt(line.group(3)))));
        return parsed;
    }

    private static String text(Map<String, Entry> entries) {
        StringBuilder lines = new StringBuilder();
        entries.forEach(
                (id, entry) -> lines.append("\n" + id + " " + entry.version() + " " + entry.announcedTests() + ";"));
        return lines.toString();
    }
}
