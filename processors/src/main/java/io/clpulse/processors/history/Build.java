package io.clpulse.processors.history;

import io.clpulse.schemas.ArtifactJob;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunReference;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Which runs of a lane are one build: those with the same position and revision, such as shards and reruns, whatever
 * their jobs. Runs with neither are one build only as different parts of one job, since a job's label may be the same
 * every night. A log that is read twice is one build too, unless its labels say that it is two.
 */
public final class Build {
    private Build() {}

    public static boolean isSame(LaneRun one, LaneRun other) {
        if (isReadTwice(one, other)) {
            return true;
        }
        if (isLabelled(one) || isLabelled(other)) {
            return isSame(one, other.reference());
        }
        RunInfo first = one.info();
        RunInfo second = other.info();
        return one.runId().equals(other.runId())
                || (first.getJob() != null && first.getJob().equals(second.getJob()) && !isSamePart(one, other));
    }

    /** The runs of the last build among these runs of one lane, oldest first. There must be at least one. */
    public static List<LaneRun> latest(Collection<LaneRun> runs) {
        return of(Collections.max(runs, LaneRun.ORDER), runs);
    }

    /** The runs of this run's build among those of its lane, oldest first. A change is no part of main's build. */
    public static List<LaneRun> of(LaneRun run, Collection<LaneRun> runs) {
        List<LaneRun> members = runs.stream()
                .filter(other -> other.isChange() == run.isChange() && isSame(run, other))
                .sorted(LaneRun.ORDER)
                .toList();
        return isLabelled(run) ? members : latestOfEachPart(members, run);
    }

    /** Nothing that is known changed between the two, so only chance explains different results. */
    public static boolean isSameCode(LaneRun one, LaneRun other) {
        String revision = one.revision();
        return (revision == null ? isSame(one, other.reference()) : revision.equals(other.revision()))
                && Objects.equals(one.info().getDriverVersion(), other.info().getDriverVersion())
                && Objects.equals(one.info().getSuiteVersion(), other.info().getSuiteVersion());
    }

    /** For a run that an alert cites, whose job is not known. */
    static boolean isSame(LaneRun one, RunReference other) {
        return one.runId().equals(other.getRunId())
                || (isLabelled(one)
                        && Objects.equals(one.position(), other.getPosition())
                        && Objects.equals(one.revision(), other.getRevision()));
    }

    private static List<LaneRun> latestOfEachPart(List<LaneRun> members, LaneRun run) {
        return members.stream()
                .filter(member -> member.runId().equals(run.runId())
                        || members.stream().noneMatch(later -> member.isBefore(later) && isSamePart(member, later)))
                .toList();
    }

    /** Or a log would excuse itself, when it is ingested again under other expectation files or with its labels. */
    private static boolean isReadTwice(LaneRun one, LaneRun other) {
        RunInfo first = one.info();
        RunInfo second = other.info();
        boolean sameLog = (first.getLogDigest() != null && first.getLogDigest().equals(second.getLogDigest()))
                || extendsFingerprint(first, second)
                || extendsFingerprint(second, first);
        return sameLog
                && one.isChange() == other.isChange()
                && !(isLabelled(one) && isLabelled(other))
                && (!ArtifactJob.isChosen(first.getJob())
                        || !ArtifactJob.isChosen(second.getJob())
                        || Objects.equals(first.getJob(), second.getJob()));
    }

    /** A run of 0.1.0 has a fingerprint alone, which is the log's digest if it had no labels. */
    private static boolean extendsFingerprint(RunInfo later, RunInfo earlier) {
        String known = earlier.getFingerprint();
        return known != null
                && later.getFingerprint() != null
                && (later.getFingerprint().startsWith(known) || known.equals(later.getLogDigest()));
    }

    private static boolean isSamePart(LaneRun one, LaneRun other) {
        return Objects.equals(one.info().getSource(), other.info().getSource())
                && Objects.equals(one.selection(), other.selection());
    }

    private static boolean isLabelled(LaneRun run) {
        return run.position() != null || run.revision() != null;
    }
}
