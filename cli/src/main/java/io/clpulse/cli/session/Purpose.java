package io.clpulse.cli.session;

/** Whether a command executes tests, whose verdicts decide its exit status, or reads the results of earlier ones. */
enum Purpose {
    TESTS,
    INGEST
}
