package io.clpulse.server.web.http;

/** How much a route may have to read. Each cost has its own threads, so no request waits behind a costlier one. */
public enum Cost {
    /** Rows about runs, lanes or alerts, and never about their tests. */
    CHEAP(4, Thread.NORM_PRIORITY),
    /** The tests, launches or log of one run. */
    ONE_RUN(3, Thread.NORM_PRIORITY - 1),
    /** Those of many runs, such as a lane's history. */
    COSTLY(2, Thread.MIN_PRIORITY);

    final int threads;
    final int priority;

    Cost(int threads, int priority) {
        this.threads = threads;
        this.priority = priority;
    }
}
