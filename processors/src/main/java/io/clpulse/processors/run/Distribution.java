package io.clpulse.processors.run;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.DDSketches;
import com.datadoghq.sketch.ddsketch.encoding.ByteArrayInput;
import com.datadoghq.sketch.ddsketch.encoding.GrowingByteArrayOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The median and the 95th percentile in bounded memory: exact for a few values, and within 0.25% for any number. */
final class Distribution {
    static final int EXACT_VALUES = 128;
    static final double RELATIVE_ERROR = 0.0025;
    private static final int MOST_BINS = 16_384;
    private static final int FEWEST_WORTH_PACKING = 16;
    private static final int MOST_LOOSE = 1024;
    private static final double LARGEST = 1e24;
    private static final double[] NONE = {};

    private double[] loose = NONE;
    private int looseCount;
    private @Nullable Packed packed;
    private long count;

    /** An encoded sketch takes about a tenth of a live one's memory. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Packed(byte[] sketch, double median, double p95) {}

    /** Ignores what is no number or absurdly large, which would push the ordinary values out of the bins. */
    void add(double value) {
        if (!(Math.abs(value) < LARGEST)) {
            return;
        }
        if (looseCount == MOST_LOOSE) {
            pack();
        }
        if (looseCount == loose.length) {
            loose = Arrays.copyOf(loose, Math.max(1, 2 * loose.length));
        }
        loose[looseCount++] = value;
        count++;
    }

    void addAll(Distribution other) {
        for (int index = 0; index < other.looseCount; index++) {
            add(other.loose[index]);
        }
        if (other.packed != null) {
            count += other.count - other.looseCount;
            packWith(other.packed);
        }
    }

    /** Gives back memory when no value is expected soon. No quantile changes. */
    void shrink() {
        if (count > EXACT_VALUES && looseCount >= FEWEST_WORTH_PACKING) {
            pack();
        }
    }

    long count() {
        return count;
    }

    /** Null when there is no value. */
    @Nullable
    Double median() {
        return count > EXACT_VALUES ? Double.valueOf(pack().median()) : exactQuantile(0.5);
    }

    /** Null when there is no value. */
    @Nullable
    Double p95() {
        return count > EXACT_VALUES ? Double.valueOf(pack().p95()) : exactQuantile(0.95);
    }

    private @Nullable Double exactQuantile(double fraction) {
        if (count == 0) {
            return null;
        }
        Arrays.sort(loose, 0, looseCount);
        double rank = fraction * (count - 1);
        int below = (int) rank;
        return loose[below] + (rank - below) * (loose[(int) Math.ceil(rank)] - loose[below]);
    }

    private Packed pack() {
        return packed != null && looseCount == 0 ? packed : packWith(null);
    }

    private Packed packWith(@Nullable Packed other) {
        DDSketch sketch = DDSketches.collapsingLowestDense(RELATIVE_ERROR, MOST_BINS);
        GrowingByteArrayOutput bytes = GrowingByteArrayOutput.withDefaultInitialCapacity();
        try {
            if (packed != null) {
                sketch.decodeAndMergeWith(ByteArrayInput.wrap(packed.sketch()));
            }
            if (other != null) {
                sketch.decodeAndMergeWith(ByteArrayInput.wrap(other.sketch()));
            }
            Arrays.stream(loose, 0, looseCount).forEach(sketch);
            sketch.encode(bytes, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        loose = NONE;
        looseCount = 0;
        packed = new Packed(bytes.trimmedCopy(), sketch.getValueAtQuantile(0.5), sketch.getValueAtQuantile(0.95));
        return packed;
    }
}
