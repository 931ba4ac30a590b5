package io.clpulse.executor.piglit;

import io.clpulse.executor.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;

/** What an argument holds. */
sealed interface ArgumentContents {
    ArgumentLayout layout();

    ByteBuffer toMemory(Random random);

    /** Literals that repeat until the argument is full. */
    record Listed(ArgumentLayout layout, List<Long> literals) implements ArgumentContents {
        long literal(int component) {
            return literals.get(component % literals.size());
        }

        @Override
        public ByteBuffer toMemory(Random random) {
            return fill(layout.scalar()::bitsOf);
        }

        /** New memory with these bits for each literal. */
        ByteBuffer fill(LongUnaryOperator bits) {
            return layout.fill(literals.stream().mapToLong(bits::applyAsLong).toArray());
        }
    }

    /** Bytes drawn from the run's seed. */
    record Arbitrary(ArgumentLayout layout) implements ArgumentContents {
        @Override
        public ByteBuffer toMemory(Random random) {
            return HostMemory.random(layout.bytes(), random);
        }
    }
}
