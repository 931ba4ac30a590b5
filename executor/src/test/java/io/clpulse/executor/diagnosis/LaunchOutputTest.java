package io.clpulse.executor.diagnosis;

import static io.clpulse.executor.diagnosis.Scene.floats;
import static io.clpulse.executor.diagnosis.Scene.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.diagnosis.Rounding.Precision;
import io.clpulse.executor.diagnosis.Spread.Nature;
import io.clpulse.executor.diagnosis.Spread.Seen;
import io.clpulse.executor.piglit.Scalar;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaunchOutputTest {
    private static final int CASES = 300;
    private static final BitSet NO_GARBAGE = new BitSet();
    private static final MemoryType FLOAT = MemoryType.of(Scalar.FLOAT, 1);
    private static final MemoryType INT = MemoryType.of(Scalar.INT, 1);
    private static final KernelText PLAIN = KernelText.of("kernel void k() {}", "", "k");
    private static final KernelText ATOMIC = KernelText.of("kernel void k() { p[atomic_inc(n)] = 1; }", "", "k");

    private final Random random = new Random(14);

    @Test
    void dotProductsWithAndWithoutFusingAgreeButOneThatDropsATermDoesNot() {
        for (int round = 0; round < CASES; round++) {
            float scale = (float) Math.pow(10, random.nextInt(-12, 12));
            int terms = random.nextInt(2, 200);
            float[] plain = new float[64];
            float[] fused = new float[64];
            for (int index = 0; index < plain.length; index++) {
                for (int term = 0; term < terms; term++) {
                    float left = (float) random.nextGaussian() * scale;
                    float right = (float) random.nextGaussian();
                    plain[index] += left * right;
                    fused[index] = Math.fma(left, right, fused[index]);
                }
            }
            LaunchOutput output = output(FLOAT, Precision.STANDARD, 256);
            assertThat(output.beyondRounding(floats(plain), floats(fused), NO_GARBAGE))
                    .isEmpty();

            int victim = random.nextInt(plain.length);
            fused[victim] -= scale / 10;
            assertThat(output.beyondRounding(floats(plain), floats(fused), NO_GARBAGE))
                    .singleElement()
                    .satisfies(found -> assertThat(found.wrong().stream()).containsExactly(victim));
        }
    }

    @Test
    void onOneDriverAnyFlippedBitIsFoundAndTheReproducersMarginRejectsIt() {
        for (int round = 0; round < CASES; round++) {
            Scalar scalar = Scalar.values()[random.nextInt(Scalar.values().length)];
            byte[] expected = new byte[8 * random.nextInt(1, 40)];
            random.nextBytes(expected);
            byte[] got = expected.clone();
            int at = random.nextInt(got.length);
            got[at] ^= (byte) (1 << random.nextInt(8));
            Precision precision = Precision.values()[random.nextInt(Precision.values().length)];
            LaunchOutput output = output(MemoryType.of(scalar, 1), precision, got.length);

            Mismatch found = output.exactly(expected, got, NO_GARBAGE).get(0);

            int slot = at / scalar.bytes();
            assertThat(found.wrong().stream()).containsExactly(slot);
            assertThat(found.margin()
                            .accepts(scalar, scalar.get(Slots.view(expected), slot), scalar.get(Slots.view(got), slot)))
                    .isFalse();
        }
    }

    @Test
    void zerosDenormalsNansAndOverflowAreRoundingButALostNanIsNot() {
        LaunchOutput output = output(FLOAT, Precision.STANDARD, 16);
        byte[] expected = floats(0f, 1e-40f, Float.NaN, Float.MAX_VALUE);
        float otherNan = Float.intBitsToFloat(0x7fffffff);

        assertThat(output.beyondRounding(expected, floats(-0f, 0f, otherNan, Float.POSITIVE_INFINITY), NO_GARBAGE))
                .isEmpty();
        assertThat(output.beyondRounding(expected, floats(0f, 0f, 1f, Float.MAX_VALUE), NO_GARBAGE))
                .hasSize(1);
    }

    @Test
    void anOverflowMayEndAsANanOrAnInfinityButKeepsItsSign() {
        LaunchOutput output = output(FLOAT, Precision.STANDARD, 8);
        byte[] expected = floats(Float.NaN, Float.NEGATIVE_INFINITY);

        assertThat(output.beyondRounding(expected, floats(Float.POSITIVE_INFINITY, Float.NaN), NO_GARBAGE))
                .isEmpty();
        assertThat(output.beyondRounding(expected, floats(Float.NaN, Float.POSITIVE_INFINITY), NO_GARBAGE))
                .hasSize(1);
    }

    @Test
    void aFewIntegersMayBeOffByOneIfFloatsMadeThem() {
        byte[] expected = ints(1, 2, 3, 4, 5, 6, 7, 8);
        byte[] tie = ints(1, 2, 4, 4, 5, 6, 7, 8);
        LaunchOutput converted = output(INT, Precision.STANDARD, 32);

        assertThat(converted.beyondRounding(expected, tie, NO_GARBAGE)).isEmpty();
        assertThat(converted.beyondRounding(expected, ints(2, 2, 4, 4, 6, 6, 8, 8), NO_GARBAGE))
                .hasSize(1);
        assertThat(output(INT, Precision.INTEGER, 32).beyondRounding(expected, tie, NO_GARBAGE))
                .hasSize(1);
    }

    @Test
    void paddingOfVectorsAndStructsNeverCounts() {
        String source = "typedef float real; typedef struct { char tag; real weights[2]; int3 at; } item;";
        MemoryType item = new DeclaredTypes(source, name -> Optional.of(FLOAT).filter(type -> name.equals("real")))
                .resolve("item")
                .orElseThrow();
        LaunchOutput output = output(item, Precision.STANDARD, 64);

        List<Integer> counted = IntStream.range(32, 64)
                .filter(at -> {
                    byte[] got = new byte[64];
                    got[at] = 1;
                    return !output.exactly(new byte[64], got, NO_GARBAGE).isEmpty();
                })
                .map(at -> at - 32)
                .boxed()
                .toList();

        assertThat(counted)
                .containsExactly(0, 4, 5, 6, 7, 8, 9, 10, 11, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27);
    }

    @Test
    void bytesAreReadAsTheOptionsOrTheDataSuggest() {
        byte[] before = new byte[16];
        byte[] fractions = floats(0.3f, 0.7f, 12f, -4f);

        assertThat(GuessedTypes.of("dstptr", "-D srcT=uchar -D dstT=short4", before, fractions)
                        .name())
                .isEqualTo("short");
        assertThat(GuessedTypes.of("dstptr", "-D T=int", before, fractions).name())
                .isEqualTo("float");
        assertThat(GuessedTypes.of("out", "-Ddepth=6", before, ints(1, 2, 3, 4)).name())
                .isEqualTo("double");
        assertThat(GuessedTypes.of("out", "", before, ints(1, 2, 3, 4)).name()).isEqualTo("uchar");
    }

    @Test
    void aReorderedSumIsToldFromALostUpdate() {
        for (int round = 0; round < CASES / 10; round++) {
            List<Float> terms = new ArrayList<>();
            random.doubles(1_000).forEach(term -> terms.add((float) term));
            List<Seen> sums = new ArrayList<>();
            for (int run = 0; run < 20; run++) {
                Collections.shuffle(terms, random);
                sums.add(new Seen(floats(terms.stream().reduce(0f, Float::sum)), -1));
            }
            LaunchOutput output = output(FLOAT, Precision.RELAXED, 4);

            assertThat(Spread.among(output, ATOMIC, sums).nature()).isEqualTo(Nature.REORDERED_SUM);
            assertThat(Spread.among(output, PLAIN, sums).nature()).isEqualTo(Nature.RACE);
            sums.add(new Seen(floats(terms.stream().skip(20).reduce(0f, Float::sum)), -1));
            assertThat(Spread.among(output, ATOMIC, sums).nature()).isEqualTo(Nature.RACE);
        }
    }

    @Test
    void whatFollowsTheFillIsGarbageAndTheRestIsStillJudged() {
        LaunchOutput output = output(INT, Precision.INTEGER, 12);
        List<Seen> seen = new ArrayList<>(
                List.of(new Seen(ints(0x11111111, 0x12, 5), 0x11), new Seen(ints(0x22222222, 0x23, 5), 0x22)));

        Spread steady = Spread.among(output, PLAIN, seen);
        seen.add(new Seen(ints(0x22222222, 0x23, 6), 0x22));

        assertThat(steady.nature()).isEqualTo(Nature.STEADY);
        assertThat(Slots.touching(Scalar.INT, steady.garbage()).stream()).containsExactly(0, 1);
        assertThat(Spread.among(output, PLAIN, seen).nature()).isEqualTo(Nature.RACE);
    }

    @Test
    void aKernelIsJudgedByItsOwnBodyAndWhatAllShare() {
        String source = """
                // atomic_xchg(p, 1.0)
                __kernel void count(global int *p) { if (*p) atomic_add(p, 2); }
                kernel __attribute__((reqd_work_group_size(8, 1, 1))) void take(global int *p) {
                    p[1] = atomic_inc(p) * native_sin(0.5f);
                }
                """;

        assertThat(KernelText.of(source, "", "count"))
                .isEqualTo(new KernelText(false, false, false, true, false, false, false));
        assertThat(KernelText.of(source, "", "take"))
                .isEqualTo(new KernelText(true, true, false, true, true, false, false));
        assertThat(KernelText.blamed(source, "<source>:4:9: error: no")).contains("take");
        assertThat(KernelText.blamed(source, "out of registers")).isEmpty();
    }

    private static LaunchOutput output(MemoryType type, Precision precision, int bytes) {
        return new LaunchOutput(0, 0, "argument 0", 0, type, new Rounding(precision, 0, false), new byte[bytes]);
    }
}
