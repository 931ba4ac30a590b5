package io.clpulse.executor.framework;

import java.io.Serializable;

/**
 * A test, as declared.
 *
 * @param mode the mode it runs in; ALL for every mode
 * @param timed its times matter, so nothing else may run beside it
 * @param passes how often each subtest runs unless the user says otherwise
 */
public record TestCase(String name, TestBody body, Mode mode, Mark mark, boolean timed, int passes)
        implements Serializable {

    /** How thorough a run is. Nightly does not include precommit. */
    public enum Mode {
        PRECOMMIT,
        NIGHTLY,
        ALL;

        public boolean overlaps(Mode other) {
            return this == other || this == ALL || other == ALL;
        }
    }

    /** What its author says of a test. */
    public enum Mark {
        ACTIVE,
        DISABLED,
        EXPECTED_FAILURE
    }
}
