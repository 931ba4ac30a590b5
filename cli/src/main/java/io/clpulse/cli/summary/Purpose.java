package io.clpulse.cli.summary;

/** Whether a command executes tests, whose verdicts decide its exit status, or reads the results of earlier ones. */
public enum Purpose {
    TESTS,
    INGEST
}
