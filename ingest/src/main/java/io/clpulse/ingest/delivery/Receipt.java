package io.clpulse.ingest.delivery;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FallbackVerdict;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the pipeline made of a run.
 *
 * @param regressions the number of things that are new and bad in it
 * @param findings a line for each thing that is new
 * @param newSkips the tests and subtests that are skipped and ran in the build before
 * @param excused the number of failures that are excused
 * @param marks the first 100 failures that are new, then the first 100 others; null in a judgement of 0.1.0
 * @param notes what the run was compared with, and what keeps history from saying more
 * @param base the last run of the build that a change was compared with
 * @param fallback null from a release that did not look for fallbacks
 */
public record Receipt(
        int regressions,
        List<String> findings,
        int newSkips,
        int excused,
        @Nullable List<MarkedFailure> marks,
        List<String> notes,
        @Nullable CitedRun base,
        @Nullable Fallbacks fallback) {
    private static final int FULL_LIST = 100;
    private static final int FULL_LIST_CHARS = 25_000;
    /** A mark or reason that only a later release knows reads as new and unexplained. */
    public record MarkedFailure(
            String test,
            @Nullable String subtest,
            Status status,
            Mark mark,
            Reason reason,
            String explanation,
            @Nullable CitedRun since) {
        public MarkedFailure {
            status = requireNonNullElse(status, Status.FAIL);
            mark = requireNonNullElse(mark, Mark.NEW);
            reason = requireNonNullElse(reason, Reason.UNEXPLAINED);
        }
    }

    /**
     * The tests that pass without their kernels.
     *
     * @param tests those that are new
     * @param known those that did in an earlier build too
     * @param lines one for each of the first new ones
     * @param unchecked why the run could not be checked
     * @param inDoubt that reason may itself hide a fallback
     */
    public record Fallbacks(
            int tests,
            int known,
            List<String> lines,
            @Nullable String unchecked,
            boolean inDoubt) {
        private static @Nullable Fallbacks of(@Nullable FallbackVerdict verdict) {
            return verdict == null
                    ? null
                    : new Fallbacks(
                            verdict.getTests(),
                            verdict.getKnown(),
                            verdict.getLines(),
                            verdict.getUnchecked(),
                            verdict.getInDoubt());
        }

        /** Of several runs together. */
        public Fallbacks plus(Fallbacks other) {
            return new Fallbacks(
                    tests + other.tests,
                    known + other.known,
                    Stream.concat(lines.stream(), other.lines.stream())
                            .limit(FULL_LIST)
                            .toList(),
                    unchecked == null || (other.inDoubt && !inDoubt) ? other.unchecked : unchecked,
                    inDoubt || other.inDoubt);
        }
    }

    public record CitedRun(
            String runId, @Nullable Long position, @Nullable String revision) {}

    public Receipt {
        findings = List.copyOf(findings);
        marks = marks == null ? null : List.copyOf(marks);
        notes = List.copyOf(requireNonNullElse(notes, List.of()));
    }

    public static Receipt of(RunJudged judged) {
        List<FailureMark> marks = judged.getFirstMarks();
        return new Receipt(
                judged.getRegressions(),
                judged.getFindings().stream().map(Finding::getTitle).toList(),
                judged.getNewSkips(),
                judged.getExcused(),
                marks == null ? null : marks.stream().map(Receipt::failure).toList(),
                requireNonNullElse(judged.getNotes(), List.of()),
                cited(judged.getBase()),
                Fallbacks.of(judged.getFallback()));
    }

    /** Reads the API's form, of any release. */
    public static Receipt parse(String json) throws IOException {
        return RelayJson.MAPPER.readValue(json, Receipt.class);
    }

    /** Release 0.1.0 made no marks, counted no skips and knew no base. */
    public boolean predatesMarks() {
        return marks == null;
    }

    /** Whether the run may have more marks than are listed. Very long names shorten the list too. */
    public boolean mayLackMarks() {
        return marks != null && (marks.size() >= FULL_LIST || marks.toString().length() >= FULL_LIST_CHARS);
    }

    public static MarkedFailure failure(FailureMark mark) {
        return new MarkedFailure(
                mark.getTest(),
                mark.getSubtest(),
                mark.getStatus(),
                mark.getMark(),
                mark.getReason(),
                mark.getExplanation(),
                cited(mark.getSince()));
    }

    private static @Nullable CitedRun cited(@Nullable RunReference run) {
        return run == null ? null : new CitedRun(run.getRunId(), run.getPosition(), run.getRevision());
    }
}
