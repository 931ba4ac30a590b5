package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * The identity of every record that was ever archived. Those up to the last checkpoint stay in a file of sorted
 * {@code key ranges} lines that is searched in place, so neither opening nor memory grows with the archive's age.
 */
final class IdentityIndex {
    private final ByteBuffer lines;
    private final SortedMap<String, Ranges> recent = new TreeMap<>();

    IdentityIndex() {
        lines = ByteBuffer.allocate(0);
    }

    IdentityIndex(Path checkpoint) throws IOException {
        try (FileChannel channel = FileChannel.open(checkpoint)) {
            lines = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        }
    }

    /** A copy of what is held under the key. */
    Ranges get(String key) {
        int start = firstLineFrom(key);
        Ranges held =
                hasKey(start, key) ? Ranges.parse(text(start + key.length() + 1, indexOf('\n', start))) : new Ranges();
        held.addAll(recent.getOrDefault(key, new Ranges()));
        return held;
    }

    /** Gives all that is held. A key can come twice, with different numbers. */
    void forEach(BiConsumer<String, Ranges> action) {
        for (int start = 0; start < lines.limit(); start = indexOf('\n', start) + 1) {
            String key = keyAt(start);
            action.accept(key, Ranges.parse(text(start + key.length() + 1, indexOf('\n', start))));
        }
        recent.forEach(action);
    }

    void add(Map<String, Ranges> claims) {
        claims.forEach((key, ranges) ->
                recent.computeIfAbsent(key, absent -> new Ranges()).addAll(ranges));
    }

    void writeTo(Path checkpoint) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(checkpoint));
                WritableByteChannel channel = Channels.newChannel(out)) {
            int copied = 0;
            for (String key : recent.keySet()) {
                int start = firstLineFrom(key);
                channel.write(lines.slice(copied, start - copied));
                out.write((key + ' ' + get(key) + '\n').getBytes(US_ASCII));
                copied = hasKey(start, key) ? indexOf('\n', start) + 1 : start;
            }
            channel.write(lines.slice(copied, lines.limit() - copied));
        }
    }

    /** Where the first line starts whose key is not less than the given one. */
    private int firstLineFrom(String key) {
        int low = 0;
        int high = lines.limit();
        while (low < high) {
            int start = (low + high) >>> 1;
            while (start > low && lines.get(start - 1) != '\n') {
                start--;
            }
            if (keyAt(start).compareTo(key) < 0) {
                low = indexOf('\n', start) + 1;
            } else {
                high = start;
            }
        }
        return low;
    }

    private boolean hasKey(int start, String key) {
        return start < lines.limit() && keyAt(start).equals(key);
    }

    private String keyAt(int start) {
        return text(start, indexOf(' ', start));
    }

    private int indexOf(char wanted, int from) {
        int index = from;
        while (lines.get(index) != wanted) {
            index++;
        }
        return index;
    }

    private String text(int from, int to) {
        return US_ASCII.decode(lines.slice(from, to - from)).toString();
    }
}
