package io.clpulse.executor.suites;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/**
 * Large buffers in which each integer is its index, xor a salt. They go through an array in chunks, which a worker's
 * quick compiler makes ten times faster than a buffer's own accessors.
 */
final class Sequence {
    private static final int CHUNK = 4096;

    private Sequence() {}

    /** The memory is a whole number of mebibytes. */
    static void fill(ByteBuffer memory, int salt) {
        IntBuffer words = memory.asIntBuffer();
        int[] chunk = new int[CHUNK];
        for (int first = 0; first < words.capacity(); first += CHUNK) {
            for (int offset = 0; offset < CHUNK; offset++) {
                chunk[offset] = (first + offset) ^ salt;
            }
            words.put(chunk);
        }
    }

    static void require(ByteBuffer memory, int salt) {
        IntBuffer words = memory.asIntBuffer();
        int[] chunk = new int[CHUNK];
        int differences = 0;
        for (int first = 0; first < words.capacity(); first += CHUNK) {
            words.get(chunk);
            for (int offset = 0; offset < CHUNK; offset++) {
                differences |= chunk[offset] ^ (first + offset) ^ salt;
            }
        }
        if (differences != 0) {
            TestData.requireWithin(0, "int", words.capacity(), index -> index ^ salt, words::get);
        }
    }
}
