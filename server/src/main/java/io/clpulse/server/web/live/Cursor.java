package io.clpulse.server.web.live;

import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * The next offset of every partition, in the order of a {@link FollowedPartitions}. Its text is an event's id, which is why a
 * client can resume on any server of the cluster, and after a restart.
 */
final class Cursor {
    private static final int MAX_VARLONG_BYTES = 10;

    private final int epoch;
    private final long[] offsets;

    Cursor(int epoch, long[] offsets) {
        this.epoch = epoch;
        this.offsets = offsets.clone();
    }

    /** Empty for text that is no event id. */
    static Optional<Cursor> parse(String id) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(id);
            BinaryDecoder numbers = DecoderFactory.get().binaryDecoder(bytes, null);
            int epoch = numbers.readInt();
            long[] offsets = new long[bytes.length];
            int count = 0;
            while (!numbers.isEnd()) {
                offsets[count++] = numbers.readLong();
            }
            return Arrays.stream(offsets).allMatch(offset -> offset >= 0)
                    ? Optional.of(new Cursor(epoch, Arrays.copyOf(offsets, count)))
                    : Optional.empty();
        } catch (IllegalArgumentException | IOException e) {
            return Optional.empty();
        }
    }

    boolean fits(FollowedPartitions layout) {
        return epoch == layout.epoch() && offsets.length == layout.slots().size();
    }

    long offset(int slot) {
        return offsets[slot];
    }

    Cursor with(int slot, long offset) {
        Cursor moved = new Cursor(epoch, offsets);
        moved.offsets[slot] = offset;
        return moved;
    }

    String id() {
        byte[] bytes = new byte[MAX_VARLONG_BYTES * (1 + offsets.length)];
        int length = BinaryData.encodeInt(epoch, bytes, 0);
        for (long offset : offsets) {
            length += BinaryData.encodeLong(offset, bytes, length);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Arrays.copyOf(bytes, length));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cursor that && epoch == that.epoch && Arrays.equals(offsets, that.offsets);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(offsets);
    }
}
