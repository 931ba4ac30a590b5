package io.clpulse.executor.suites;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.piglit.ProgramFiles;
import io.clpulse.schemas.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The suites that come with clpulse, in the order they run. No two of their tests share a name. */
public enum BuiltInSuite {
    SMOKE,
    PROFILING,
    BENCH;

    public static Optional<BuiltInSuite> named(String name) {
        return Arrays.stream(values())
                .filter(suite -> Names.of(suite).equals(name))
                .findFirst();
    }

    public List<TestCase> tests() {
        return switch (this) {
            case SMOKE ->
                Stream.of("work-item-ids", "function-calls")
                        .map(name -> ProgramFiles.builtIn("smoke/" + name + ".cl"))
                        .toList();
            case PROFILING -> ProfilingSuite.tests();
            case BENCH -> BenchSuite.tests();
        };
    }
}
