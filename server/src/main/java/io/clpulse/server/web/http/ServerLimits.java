package io.clpulse.server.web.http;

import io.clpulse.processors.run.RunWeight;
import java.time.Duration;

/**
 * What one server takes.
 *
 * @param uploadSilence how long an upload may send nothing, as when the test behind it hangs
 * @param answerWait how long an upload that has arrived waits for Kafka, or for its judgement
 * @param stall how long a connection may stay without a request, or leave what it was sent unread
 * @param recentEventBytes the memory for recent events, which all streams share
 * @param queryTime how long a request may wait for a query and run it
 * @param waitingQueries how many queries of each {@link Cost} may wait for a thread
 * @param runBytes the {@link RunWeight} of an uploaded run
 */
public record ServerLimits(
        int connections,
        int streams,
        int uploads,
        long uploadBytes,
        Duration uploadSilence,
        Duration answerWait,
        Duration stall,
        int recentEventBytes,
        Duration queryTime,
        int waitingQueries,
        long runBytes) {
    public static final ServerLimits STANDARD = new ServerLimits(
            1024,
            256,
            64,
            16L << 30,
            Duration.ofHours(2),
            Duration.ofMinutes(5),
            Duration.ofSeconds(60),
            32 << 20,
            Duration.ofSeconds(60),
            128,
            RunWeight.LIMIT_BYTES);

    /** How long an upload may send nothing while a retry of it waits. */
    public static final Duration RETRY_PATIENCE = Duration.ofSeconds(10);

    public static final int KEY_CHARS = 255;
    public static final int EXPECTATION_FILES = 100;
    public static final int EXPECTATION_BYTES = 16 << 20;
    public static final int PAGE_SIZE = 1000;
    public static final int RANKED_ROWS = 10_000;
    public static final int HEADER_BYTES = 64 << 10;
    public static final int REQUEST_LINE_BYTES = 32 << 10;

    public ServerLimits withQueries(Duration time, int waiting) {
        return new ServerLimits(
                connections,
                streams,
                uploads,
                uploadBytes,
                uploadSilence,
                answerWait,
                stall,
                recentEventBytes,
                time,
                waiting,
                runBytes);
    }
}
