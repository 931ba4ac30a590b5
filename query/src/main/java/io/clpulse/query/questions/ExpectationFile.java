package io.clpulse.query.questions;

import io.clpulse.schemas.Lane;
import java.util.List;

/** The lines of one of Mesa's expectation files, from this many runs of a lane's history. */
public record ExpectationFile(Lane lane, int runs, List<String> lines) {
    /** Broken tests, flaky ones, or those that always time out. */
    public enum Kind {
        FAILS,
        FLAKES,
        SKIPS
    }
}
