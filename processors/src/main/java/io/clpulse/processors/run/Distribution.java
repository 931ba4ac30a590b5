package io.clpulse.processors.run;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.DDSketches;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Quantiles in bounded memory: exact for a few values, and within 0.25% for any number. */
final class Distribution {
    static final int EXACT_VALUES = 128;
    static final double RELATIVE_ERROR = 0.0025;
    private static final int MOST_BINS = 8192;
    private static final double LARGEST = 1e300;
    private static final double[] NONE = {};

    private double[] exact = NONE;
    private @Nullable DDSketch sketch;
    private long count;

    /** Ignores what is not a finite number. */
    void add(double value) {
        if (!(Math.abs(value) < LARGEST)) {
            return;
        }
        if (sketch == null && count == EXACT_VALUES) {
            sketch = DDSketches.collapsingLowestDense(RELATIVE_ERROR, MOST_BINS);
            Arrays.stream(exact).forEach(sketch);
            exact = NONE;
        }
        if (sketch != null) {
            sketch.accept(value);
        } else {
            if (count == exact.length) {
                exact = Arrays.copyOf(exact, Math.max(1, 2 * exact.length));
            }
            exact[(int) count] = value;
        }
        count++;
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
        if (sketch != null) {
            return sketch.getValueAtQuantile(fraction);
        }
        Arrays.sort(exact, 0, (int) count);
        double rank = fraction * (count - 1);
        int below = (int) rank;
        return exact[below] + (rank - below) * (exact[(int) Math.ceil(rank)] - exact[below]);
    }
}
