package io.clpulse.storage.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.RunVersions;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Ranges;
import java.util.UUID;

/**
 * The keys of the identity index. Only versions of ended runs are entered. An open run gets a version every few seconds, so those
 * are stored as they come and the views drop their repeats.
 */
public final class Identities {
    /** A summary's last part claims every number up to this one, so a whole version is one known range. */
    static final long LAST_PART = Integer.MAX_VALUE;

    static final String AMENDMENTS = "amendments";
    static final String REPLAYS = "replays";
    static final String LATER_SCHEMAS = "schemas";

    private Identities() {}

    /** Whether the log holds the run's events, a whole final summary that covers them, and its judgement. */
    public static boolean isSettled(CommitLog log, String runId, long lastSeq) {
        if (!log.held(events(runId)).covers(0, lastSeq)) {
            return false;
        }
        Ranges judged = log.held(judgedVersions(runId));
        long ended = RunVersions.endedAt(lastSeq);
        for (long version = judged.ceiling(ended); version >= 0; version = judged.ceiling(version + 1)) {
            if (log.held(summaryParts(runId, version)).covers(0, LAST_PART)) {
                return true;
            }
        }
        return false;
    }

    public static boolean isJudged(CommitLog log, String runId, long version) {
        return log.held(judgedVersions(runId)).covers(version, version)
                && log.held(summaryParts(runId, version)).covers(0, LAST_PART);
    }

    static boolean isCountable(long number) {
        return number >= 0 && number < Long.MAX_VALUE;
    }

    static String events(String runId) {
        return "events." + runId;
    }

    /** Holds the seqs that count as archived, though their events wait among the rejects for a later release. */
    static String deferredEvents(String runId) {
        return "deferred." + runId;
    }

    /** Holds the deferred seqs that have got their rows since. */
    static String restoredEvents(String runId) {
        return "restored." + runId;
    }

    static String summaryParts(String runId, long version) {
        return "summary." + runId + '.' + version;
    }

    static String judgedVersions(String runId) {
        return "judged." + runId;
    }

    /** Holds the numbers of the amendments that the lane was replayed for. A lane's name can be of any length. */
    static String replaysOf(Lane lane) {
        return "replayed." + UUID.nameUUIDFromBytes(lane.key().getBytes(UTF_8));
    }

    /** Holds the numbers of the run's amendments. */
    static String amendmentsOf(String runId) {
        return "amended." + runId;
    }

    static String removalOf(String runId) {
        return "removed." + runId;
    }

    static String markParts(String runId, long version) {
        return "marks." + runId + '.' + version;
    }

    static String alertParts(String alertId, int version) {
        return "alert." + alertId + '.' + version;
    }
}
