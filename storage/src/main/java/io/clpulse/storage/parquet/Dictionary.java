package io.clpulse.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** Numbers the distinct values of a column chunk. Looking up a known value allocates nothing. */
final class Dictionary {
    private final boolean text;
    private final Map<Slice, Integer> ids = new HashMap<>();
    private final List<byte[]> values = new ArrayList<>();
    private final Slice probe = new Slice();
    private final CRC32C checksum = new CRC32C();
    private byte[] last = new byte[0];
    private int lastId = -1;
    private long bytes;

    Dictionary(boolean text) {
        this.text = text;
    }

    int idOf(byte[] source, int from, int to) {
        if (lastId >= 0 && Arrays.equals(last, 0, last.length, source, from, to)) {
            return lastId;
        }
        checksum.reset();
        checksum.update(source, from, to - from);
        Integer known = ids.get(probe.pointAt(source, from, to, (int) checksum.getValue()));
        lastId = known != null ? known : add(Arrays.copyOfRange(source, from, to), probe.hash);
        last = values.get(lastId);
        return lastId;
    }

    List<byte[]> values() {
        return values;
    }

    /** The size of the dictionary's page before compression. */
    long bytes() {
        return bytes;
    }

    private int add(byte[] value, int hash) {
        // One malformed string would make DuckDB refuse the whole file.
        byte[] stored = text ? new String(value, UTF_8).getBytes(UTF_8) : value;
        int id = values.size();
        values.add(Arrays.equals(stored, value) ? value : stored);
        ids.put(new Slice().pointAt(value, 0, value.length, hash), id);
        bytes += Integer.BYTES + stored.length;
        return id;
    }

    /** Comparable, so that colliding keys cost a logarithm. */
    private static final class Slice implements Comparable<Slice> {
        private static final byte[] NOTHING = new byte[0];

        private byte[] source = NOTHING;
        private int from;
        private int to;
        private int hash;

        Slice pointAt(byte[] source, int from, int to, int hash) {
            this.source = source;
            this.from = from;
            this.to = to;
            this.hash = hash;
            return this;
        }

        @Override
        public int compareTo(Slice other) {
            return Arrays.compare(source, from, to, other.source, other.from, other.to);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Slice slice && Arrays.equals(source, from, to, slice.source, slice.from, slice.to);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
