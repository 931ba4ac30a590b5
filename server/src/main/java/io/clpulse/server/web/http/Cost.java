package io.clpulse.server.web.http;

/** How much a route may have to read. Each cost has its own threads, so no request waits behind a costlier one. */
public enum Cost {
    /** Rows about runs, lanes or alerts, and never about their tests. */
    CHEAP(4),
    /** The tests, launches or log of one run. */
    ONE_RUN(3),
    /** Those of many runs, such as a lane's history. */
    COSTLY(2);

    final int threads;

    Cost(int threads) {
        this.threads = threads;
    }
}
