package io.clpulse.ingest.read;

import io.clpulse.schemas.problem.InputException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of input that can be read. */
public enum Format {
    GTEST,
    GTEST_JSON,
    GTEST_PARALLEL,
    GTEST_PARALLEL_JSON,
    CTS,
    CTS_JSON,
    CTS_CONFORMANCE,
    PIGLIT,
    PIGLIT_JSON,
    PIGLIT_PAGE,
    DEQP_CSV,
    ACL,
    ACL_JSON,
    CTEST,
    JUNIT,
    RECORDING,
    /** What the plug-in of exec tells of a running pytest. No file is in this format. */
    PYTEST;

    /** Those that a file may be in. */
    public static Stream<Format> ofFiles() {
        return Arrays.stream(values()).filter(format -> format != PYTEST);
    }

    /** The format with this {@link #label()}. */
    public static Format parse(String label) {
        return ofFiles()
                .filter(format -> format.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new InputException("unknown format '%s'; use one of %s".formatted(label, labels())));
    }

    /** The name that users know it by, such as gtest-json. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String labels() {
        return ofFiles().map(Format::label).collect(Collectors.joining(", "));
    }
}
