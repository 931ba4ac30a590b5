package io.clpulse.ingest.expectations;

import org.jspecify.annotations.Nullable;

/** deqp-runner's naming: a subtest follows its test after an @, and commas become hyphens. */
final class MesaNames {
    private MesaNames() {}

    static String joined(String test, @Nullable String subtest) {
        return subtest == null ? test : test + '@' + subtest;
    }

    /** The name as a line can hold it: on one line, with no comma and no space at either end. */
    static String listed(String name) {
        return name.replace(',', '-').replace('\n', ' ').replace('\r', ' ').strip();
    }
}
