package io.clpulse.server.web.upload;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an upload. A client that expects one run reads the worst run's id and outcome, and the sums of all.
 *
 * @param receipt null unless the client waited for it
 */
record UploadAnswer(
        String runId,
        String format,
        Outcome outcome,
        Map<String, Long> testCounts,
        @JsonUnwrapped @Nullable Receipt receipt,
        List<OfLog> runs,
        List<Upload.Ignored> passedOver) {
    private static final int MARKS_OF_A_KIND = 100;

    record OfLog(
            String runId,
            @Nullable String source,
            String format,
            Outcome outcome,
            Map<String, Long> testCounts,
            @JsonUnwrapped @Nullable Receipt receipt) {}

    /** @param receipts one for each run, or none */
    static UploadAnswer of(Upload.Result result, List<Receipt> receipts) {
        List<OfLog> runs = new ArrayList<>();
        Map<String, Long> counts = new TreeMap<>();
        for (UploadedRun run : result.runs()) {
            run.summary().getTestCounts().forEach((status, count) -> counts.merge(status, count, Long::sum));
            runs.add(new OfLog(
                    run.runId(),
                    run.summary().getInfo().getSource(),
                    run.format(),
                    run.summary().getOutcome(),
                    new TreeMap<>(run.summary().getTestCounts()),
                    receipts.isEmpty() ? null : receipts.get(runs.size())));
        }
        OfLog worst = runs.stream().min(comparingInt(UploadAnswer::rank)).orElseThrow();
        Receipt ofWorst = worst.receipt();
        return new UploadAnswer(
                worst.runId(),
                worst.format(),
                worst.outcome(),
                counts,
                ofWorst == null || receipts.size() == 1 ? ofWorst : sum(receipts, ofWorst),
                runs,
                result.passedOver());
    }

    private static int rank(OfLog run) {
        return switch (run.outcome()) {
            case FAILED -> 0;
            case INCOMPLETE, RUNNING -> 1;
            case PASSED -> 2;
        };
    }

    private static Receipt sum(List<Receipt> receipts, Receipt ofWorst) {
        return new Receipt(
                receipts.stream().mapToInt(Receipt::regressions).sum(),
                receipts.stream().flatMap(each -> each.findings().stream()).toList(),
                receipts.stream().mapToInt(Receipt::newSkips).sum(),
                receipts.stream().mapToInt(Receipt::excused).sum(),
                Stream.concat(marks(receipts, true), marks(receipts, false)).toList(),
                receipts.stream()
                        .flatMap(each -> each.notes().stream())
                        .distinct()
                        .toList(),
                ofWorst.base(),
                receipts.stream()
                        .flatMap(each -> Stream.ofNullable(each.fallback()))
                        .reduce(Receipt.Fallbacks::plus)
                        .orElse(null));
    }

    private static Stream<MarkedFailure> marks(List<Receipt> receipts, boolean isNew) {
        return receipts.stream()
                .flatMap(each -> requireNonNullElse(each.marks(), List.<MarkedFailure>of()).stream())
                .filter(failure -> (failure.mark() == Mark.NEW) == isNew)
                .limit(MARKS_OF_A_KIND);
    }
}
