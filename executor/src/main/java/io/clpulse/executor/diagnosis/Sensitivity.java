package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.diagnosis.OutputCheck.Wrong;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayResult;
import io.clpulse.executor.replay.Replayer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Measures how much rounding can matter to a launch, by running the reference on inputs that are a few ULP off. That
 * shows cancellation, a comparison on the edge and a chaotic iteration, which no fixed margin can allow for.
 */
record Sensitivity(Docket docket, Replayer reference, CapturedLaunch launch) {
    private static final int TRIES = 3;
    private static final int ULPS = 4;
    private static final int TIMES_AS_MANY = 4;
    private static final int TIMES_AS_FAR = 8;

    /** Whether such inputs change about as many elements of each output, by about as much. */
    boolean explains(List<Wrong> found) {
        List<Wrong> open = new ArrayList<>(found);
        SplittableRandom random = new SplittableRandom(launch.index());
        for (int attempt = 0; attempt < TRIES && !open.isEmpty(); attempt++) {
            CapturedLaunch nudged = nudged(random, attempt % 2 == 0);
            if (nudged.equals(launch)
                    || !(docket.replay(reference, nudged, Regimen.ONCE) instanceof ReplayResult.Finished done)) {
                return false;
            }
            open.removeIf(wrong -> isMatched(
                    wrong,
                    ReplayFiles.read(
                            done.samples().get(0).outputs().get(wrong.output().memory()))));
        }
        return open.isEmpty();
    }

    private static boolean isMatched(Wrong wrong, byte[] moved) {
        Mismatch fault = wrong.mismatch();
        return wrong.output().beyondRounding(fault.expected(), moved, fault.garbage()).stream()
                .anyMatch(noise -> noise.field().equals(fault.field())
                        && fault.wrong().cardinality()
                                <= (long) TIMES_AS_MANY * noise.wrong().cardinality()
                        && fault.largestGap() <= TIMES_AS_FAR * noise.largestGap());
    }

    private CapturedLaunch nudged(SplittableRandom random, boolean flush) {
        List<CapturedMemory> memory = new ArrayList<>();
        for (CapturedMemory each : launch.memory()) {
            byte[] content = LaunchOutputs.before(launch, memory.size());
            Optional<Scalar> scalar = docket.outputs().floatingInput(launch, memory.size(), content);
            scalar.ifPresent(type -> nudge(type, content, random, flush));
            memory.add(
                    scalar.isEmpty()
                            ? each
                            : new CapturedMemory(
                                    each.kind(),
                                    each.size(),
                                    each.flags(),
                                    docket.files().store(content),
                                    null));
        }
        return new CapturedLaunch(
                launch.index(),
                launch.call(),
                launch.device(),
                launch.ending(),
                launch.number(),
                launch.program(),
                launch.kernel(),
                launch.range(),
                launch.parameters(),
                memory,
                null,
                launch.durationNs());
    }

    /** Either device may take a denormal for zero, so one becomes zero if flush is set, and else a normal number. */
    private static void nudge(Scalar scalar, byte[] content, SplittableRandom random, boolean flush) {
        ByteBuffer values = Slots.view(content);
        int most = scalar == Scalar.HALF ? 1 : ULPS;
        for (int slot = 0; slot < content.length / scalar.bytes(); slot++) {
            long bits = scalar.get(values, slot);
            long moved = bits + random.nextInt(-most, most + 1);
            double value = scalar.floating(bits);
            if (value != 0 && Math.abs(value) < Rounding.smallestNormal(scalar)) {
                long sign = bits & (1L << (scalar.bytes() * Byte.SIZE - 1));
                scalar.put(values, slot, flush ? sign : sign | 1L << fractionBits(scalar));
            } else if (value != 0 && Double.isFinite(value) && Double.isFinite(scalar.floating(moved))) {
                scalar.put(values, slot, moved);
            }
        }
    }

    private static int fractionBits(Scalar scalar) {
        return switch (scalar) {
            case HALF -> 10;
            case FLOAT -> 23;
            default -> 52;
        };
    }
}
