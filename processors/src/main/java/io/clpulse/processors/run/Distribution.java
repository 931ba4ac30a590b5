package io.clpulse.processors.run;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.DDSketches;
import com.datadoghq.sketch.ddsketch.encoding.ByteArrayInput;
import com.datadoghq.sketch.ddsketch.encoding.GrowingByteArrayOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Quantiles in bounded memory: exact for a few values, and within 0.25% for any number. */
final class Distribution {
    static final int EXACT_VALUES = 128;
    static final double RELATIVE_ERROR = 0.0025;
    private static final int MOST_BINS = 16_384;
    private static final double LARGEST = 1e24;
    private static final double[] NONE = {};

    private double[] exact = NONE;
    private @Nullable DDSketch sketch;
    private byte @Nullable [] packed;
    private long count;

    /** Ignores what is no number or absurdly large, which would push the ordinary values out of the bins. */
    void add(double value) {
        if (!(Math.abs(value) < LARGEST)) {
            return;
        }
        if (count >= EXACT_VALUES) {
            sketch = asSketch();
            packed = null;
            exact = NONE;
            sketch.accept(value);
        } else {
            if (count == exact.length) {
                exact = Arrays.copyOf(exact, Math.max(1, 2 * exact.length));
            }
            exact[(int) count] = value;
        }
        count++;
    }

    /** Shrinks it to about a tenth until the next value comes. No quantile changes. */
    void pack() {
        if (sketch != null) {
            GrowingByteArrayOutput bytes = GrowingByteArrayOutput.withDefaultInitialCapacity();
            try {
                sketch.encode(bytes, true);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            packed = bytes.trimmedCopy();
            sketch = null;
        }
    }

    long count() {
        return count;
    }

    /** Null when there is no value. */
    @Nullable
    Double quantile(double fraction) {
        if (count == 0) {
            return null;
        }
        if (count > EXACT_VALUES) {
            return asSketch().getValueAtQuantile(fraction);
        }
        Arrays.sort(exact, 0, (int) count);
        double rank = fraction * (count - 1);
        int below = (int) rank;
        return exact[below] + (rank - below) * (exact[(int) Math.ceil(rank)] - exact[below]);
    }

    private DDSketch asSketch() {
        if (sketch != null) {
            return sketch;
        }
        DDSketch filled = DDSketches.collapsingLowestDense(RELATIVE_ERROR, MOST_BINS);
        Arrays.stream(exact).forEach(filled);
        try {
            if (packed != null) {
                filled.decodeAndMergeWith(ByteArrayInput.wrap(packed));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return filled;
    }
}
