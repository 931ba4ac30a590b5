package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One atomic change to the archive, stored as lines of words.
 *
 * @param claims the identities of the records in the added files: a run's event numbers, a summary's parts
 */
record Manifest(List<Advance> advances, List<DataFile> added, List<DataFile> removed, Map<String, Ranges> claims) {
    private static final String END = "end\n";
    private static final String CHECKSUM = "crc32c=";

    /** A partition's next offset moves, provided that it still stands at {@code from}. */
    record Advance(String partition, long from, long to) {}

    /** Any text as one word of ASCII. Different texts give different words. */
    static String word(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    static boolean isWhole(String text) {
        return text.equals(END) || text.endsWith('\n' + END);
    }

    static Manifest parse(String text) {
        if (!isWhole(text)) {
            throw new IllegalArgumentException("it is cut short");
        }
        Manifest manifest =
                new Manifest(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
        text.substring(0, text.length() - END.length()).lines().forEach(line -> {
            String[] words = line.split(" ", -1);
            switch (words[0]) {
                case "offsets" ->
                    manifest.advances.add(new Advance(words[1], Long.parseLong(words[2]), Long.parseLong(words[3])));
                case "add" -> manifest.added.add(parseFile(words));
                case "remove" -> manifest.removed.add(parseFile(words));
                case "holds" -> manifest.claims.put(words[1], Ranges.parse(words[2]));
                default -> throw new IllegalArgumentException("it has an unknown kind of line");
            }
        });
        return manifest;
    }

    String text() {
        StringBuilder text = new StringBuilder();
        advances.forEach(advance -> line(text, "offsets", advance.partition, advance.from, advance.to));
        added.forEach(file -> line(text, "add", words(file)));
        removed.forEach(file -> line(text, "remove", words(file.with(Bounds.UNKNOWN))));
        claims.forEach((key, ranges) -> line(text, "holds", key, ranges));
        return text.append(END).toString();
    }

    private static DataFile parseFile(String[] words) {
        return new DataFile(
                words[1],
                parseDate(words[2]),
                words[3],
                Long.parseLong(words[4]),
                Long.parseLong(words[5]),
                Bounds.parse(Arrays.asList(words).subList(6, words.length)),
                words[words.length - 1].startsWith(CHECKSUM)
                        ? words[words.length - 1].substring(CHECKSUM.length())
                        : null);
    }

    /** A command that has just started would spend longer in LocalDate.parse than on all the rest of a checkpoint. */
    private static LocalDate parseDate(String date) {
        return LocalDate.of(
                Integer.parseInt(date, 0, 4, 10),
                Integer.parseInt(date, 5, 7, 10),
                Integer.parseInt(date, 8, date.length(), 10));
    }

    private static Object[] words(DataFile file) {
        List<Object> words =
                new ArrayList<>(List.of(file.table(), file.date(), file.name(), file.rows(), file.bytes()));
        words.addAll(file.bounds().words());
        if (file.checksum() != null) {
            words.add(CHECKSUM + file.checksum());
        }
        return words.toArray();
    }

    private static void line(StringBuilder text, String kind, Object... words) {
        text.append(kind);
        for (Object word : words) {
            text.append(' ').append(word);
        }
        text.append('\n');
    }
}
