package io.clpulse.storage.trace;

/** The groups of a trace, each shown as a process. */
enum TraceGroup {
    TEST_ON_DEVICE(1, "Tests (device clock)"),
    RUNNING(2, "Launches running (device clock)"),
    SUBMITTED(3, "Launches submitted (device clock)"),
    QUEUED(4, "Launches queued (device clock)"),
    TEST(5, "Tests (durations, end to end)"),
    UNSTAMPED(6, "Launches without stamps (durations, end to end)");

    private final int processId;
    private final String title;

    TraceGroup(int processId, String title) {
        this.processId = processId;
        this.title = title;
    }

    int processId() {
        return processId;
    }

    String title() {
        return title;
    }
}
