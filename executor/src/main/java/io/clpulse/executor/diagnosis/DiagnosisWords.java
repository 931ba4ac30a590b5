package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.piglit.Scalar;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.stream.Collectors;

/** The words of a diagnosis. */
final class DiagnosisWords {
    private static final int SHOWN_VALUES = 5;

    private DiagnosisWords() {}

    static String name(Scalar scalar) {
        return scalar.name().toLowerCase(Locale.ROOT);
    }

    static String launches(long count) {
        return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "launch" : "launches");
    }

    /** As the subject of a sentence. */
    static String subject(CapturedStep step) {
        if (step instanceof CapturedLaunch launch) {
            return "the launch of " + launch.kernel();
        }
        return step instanceof CapturedBuild ? "the build of a program (" + step.call() + ")" : step.call();
    }

    /** As in "3 of 64 float values of argument 1 (out)". */
    static String extent(LaunchOutput output, Mismatch mismatch) {
        Scalar scalar = mismatch.field().scalar();
        return String.format(
                Locale.ROOT,
                "%,d of %,d %s values of %s",
                mismatch.wrong().cardinality(),
                mismatch.expected().length / scalar.bytes(),
                name(scalar),
                output.label());
    }

    /** The first values that differ, each side under its word. */
    static String values(LaunchOutput output, Mismatch mismatch, String one, String other) {
        Scalar scalar = mismatch.field().scalar();
        ByteBuffer expected = Slots.view(mismatch.expected());
        ByteBuffer got = Slots.view(mismatch.got());
        long first = output.origin() / scalar.bytes();
        String lines = mismatch.wrong().stream()
                .limit(SHOWN_VALUES)
                .mapToObj(slot -> "  [%s] %s %s, %s %s\n"
                        .formatted(
                                slot - first,
                                one,
                                scalar.describe(scalar.get(expected, slot)),
                                other,
                                scalar.describe(scalar.get(got, slot))))
                .collect(Collectors.joining());
        double gap = mismatch.largestGap();
        return "%s differ%s, from [%s] to [%s]%s:\n%s"
                .formatted(
                        extent(output, mismatch),
                        mismatch.margin().isExact() ? "" : " by more than rounding",
                        mismatch.wrong().nextSetBit(0) - first,
                        mismatch.wrong().length() - 1 - first,
                        Double.isFinite(gap) ? ", by up to " + rounded(gap) : "",
                        lines);
    }

    private static String rounded(double number) {
        BigDecimal digits = new BigDecimal(number, new MathContext(6)).stripTrailingZeros();
        return Math.abs(digits.scale()) < 10 ? digits.toPlainString() : digits.toString();
    }
}
