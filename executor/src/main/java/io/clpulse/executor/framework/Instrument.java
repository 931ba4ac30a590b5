package io.clpulse.executor.framework;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Measurements that can be asked for. Every command is recorded with its four stamps regardless. */
public enum Instrument {
    /** The host's time for each pass. */
    WALL_CLOCK,
    /** The device's time in the kernels of each pass. */
    OPENCL_TIMER,
    /** The three gaps between each command's stamps. */
    OPENCL_TIMESTAMPS,
    /** The buffers and images of each subtest. */
    OPENCL_MEMORY,
    /** The time to build a test's program. */
    BUILD_TIME;

    /** The instrument of this name, or those meant by "all" or "none". */
    public static Set<Instrument> named(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT).replace('-', '_');
        List<String> names = Arrays.stream(values()).map(Names::of).toList();
        if (names.contains(plain)) {
            return Set.of(Names.parse(Instrument.class, plain));
        }
        return switch (plain) {
            case "all" -> Set.of(values());
            case "none" -> Set.of();
            default ->
                throw new InputException("there is no instrument '%s'. Choose from %s, all and none."
                        .formatted(name, String.join(", ", names)));
        };
    }
}
