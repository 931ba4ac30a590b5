package io.clpulse.executor.piglit;

import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.schemas.Names;
import java.nio.ByteBuffer;

/** Compares all of an output with what was expected of it. */
final class Comparison {
    private final Output output;
    private final ArgumentLayout layout;
    private final ByteBuffer actual;
    private final Misses wrong = new Misses();
    private final Misses forgiven = new Misses();
    private int unwritten;

    /** A count of components, with the first and the worst of them. */
    private static final class Misses {
        int count;
        int first;
        int worst;
        double worstError = -1;

        void add(int component, double error) {
            if (count++ == 0) {
                first = component;
            }
            if (error > worstError) {
                worst = component;
                worstError = error;
            }
        }
    }

    private Comparison(Output output, ByteBuffer actual) {
        this.output = output;
        this.layout = output.expected().layout();
        this.actual = actual;
    }

    /** What to fill an output with before the kernel runs. */
    static ByteBuffer poison(Output output) {
        return output.expected().fill(output.tolerance()::poison);
    }

    /** A wrong component that still holds its poison fails however lenient piglit would be. */
    static TestOutcome of(Output output, ByteBuffer actual, boolean poisoned, boolean strict) {
        Comparison comparison = new Comparison(output, actual);
        for (int component = 0; component < comparison.layout.components(); component++) {
            comparison.compare(component, poisoned, strict);
        }
        return comparison.result();
    }

    private void compare(int component, boolean poisoned, boolean strict) {
        Tolerance tolerance = output.tolerance();
        long literal = output.expected().literal(component);
        long got = layout.get(actual, component);
        if (got == layout.scalar().bitsOf(literal)) {
            return;
        }
        boolean right = tolerance.accepts(literal, got);
        boolean piglitAccepts = tolerance.piglitAccepts(literal, got);
        if (right && piglitAccepts) {
            return;
        }
        boolean untouched = poisoned && got == tolerance.poison(literal);
        unwritten += untouched ? 1 : 0;
        Misses misses = piglitAccepts && !strict && !untouched ? forgiven : wrong;
        misses.add(component, tolerance.error(literal, got));
    }

    private TestOutcome result() {
        if (wrong.count > 0) {
            return TestOutcome.of(TestOutcome.Kind.FAIL, describe(wrong) + remark());
        }
        if (forgiven.count > 0) {
            return TestOutcome.of(TestOutcome.Kind.LENIENT_PASS, "only piglit's leniency passes " + describe(forgiven));
        }
        return TestOutcome.PASS;
    }

    private String remark() {
        if (unwritten > 0) {
            return "; " + unwritten + " never written";
        }
        long literal = output.expected().literal(wrong.first);
        return output.tolerance().accepts(literal, layout.get(actual, wrong.first))
                ? "; piglit is stricter here than the file says, so state the tolerance in ulp"
                : "";
    }

    private String describe(Misses misses) {
        Scalar scalar = layout.scalar();
        return "argument %d, %s[%d]: expected %s, got %s; %d of %d wrong, worst error %s at [%d], tolerance %s"
                .formatted(
                        output.index(),
                        Names.of(scalar),
                        misses.first,
                        scalar.describe(scalar.bitsOf(output.expected().literal(misses.first))),
                        scalar.describe(layout.get(actual, misses.first)),
                        misses.count,
                        layout.components(),
                        output.tolerance().describe(misses.worstError),
                        misses.worst,
                        output.tolerance());
    }
}
