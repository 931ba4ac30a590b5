package io.clpulse.executor.suites;

/** Of a transfer, seen from the host. */
enum Direction {
    READ,
    WRITE
}
