package io.clpulse.query.archive;

import io.clpulse.storage.Row;
import org.jspecify.annotations.Nullable;

/** A test, or a subtest under it. */
record TestName(String test, @Nullable String subtest) {
    static TestName of(Row row) {
        return new TestName(row.text("test"), row.textOrNull("subtest"));
    }
}
