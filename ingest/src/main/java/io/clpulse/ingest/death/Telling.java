package io.clpulse.ingest.death;

/** What one line, which no harness printed, says of a program's fate. */
record Telling(Kind kind, String words) {
    enum Kind {
        /** A runtime, a driver or a shell says that the program is gone, or its status is a signal's. */
        DEATH,
        /** It was stopped for taking too long. */
        TIME_UP,
        /** It could not be loaded, or its file is not there. */
        UNLOADED,
        /** A shell knows no command of that name. */
        UNKNOWN_COMMAND,
        /** A status that failed tests would give too. */
        BAD_STATUS,
        /** A checker's report that ends the program or changes its status. */
        FINDING,
        /** A checker's report that does neither. */
        REMARK,
        /** It only looks like an error. */
        SUSPICION
    }
}
