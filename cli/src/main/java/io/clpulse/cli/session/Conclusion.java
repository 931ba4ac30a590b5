package io.clpulse.cli.session;

import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.summary.Notices;
import io.clpulse.cli.summary.Purpose;
import io.clpulse.cli.summary.SummaryPrinter;
import io.clpulse.cli.summary.SummaryRows;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.problem.EnvironmentException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a command ends once its runs have.
 *
 * @param gated whether only regressions and unfinished runs fail it
 */
record Conclusion(Purpose purpose, boolean gated, FormatOption format) {
    int reach(List<SessionRun> runs, List<String> recalled, Delivery delivery) {
        boolean forPeople = format.format() == TableFormat.TABLE;
        SummaryPrinter printer = new SummaryPrinter(forPeople ? Terminal.out() : Terminal.err());
        runs.forEach(run -> Notices.warn(run.aggregate().summary(), purpose));
        if (forPeople) {
            runs.forEach(run -> printer.print(run.id(), run.aggregate(), purpose));
        }
        boolean passed = !runs.isEmpty()
                && runs.stream().allMatch(run -> run.aggregate().summary().getOutcome() == Outcome.PASSED);
        Map<String, Receipt> receipts = new LinkedHashMap<>();
        try {
            String place = runs.isEmpty() ? "" : store(runs, delivery, receipts);
            if (gated) {
                recalled.forEach(runId -> keep(runId, delivery.recall(runId), receipts));
            }
            printer.printFindings(receipts);
            printer.printLine(place);
        } catch (EnvironmentException e) {
            int broken = ExitStatus.report(e);
            return purpose == Purpose.TESTS && !passed ? ExitStatus.NOT_PASSED : broken;
        } finally {
            if (!forPeople) {
                Map<String, RunSummary> summaries = new LinkedHashMap<>();
                runs.forEach(run -> summaries.put(run.id(), run.aggregate().summary()));
                format.print(SummaryRows.of(summaries, receipts));
            }
        }
        boolean fine = gated ? passesGate(receipts) : passed || purpose == Purpose.INGEST;
        return fine ? ExitStatus.OK : ExitStatus.NOT_PASSED;
    }

    private String store(List<SessionRun> runs, Delivery delivery, Map<String, Receipt> receipts) {
        if (Terminal.isLive()) {
            Terminal.status("Storing the results...");
        }
        try {
            String place = delivery.await(runs.stream().map(SessionRun::id).toList());
            for (SessionRun run : runs) {
                keep(run.id(), delivery.receipt(run.id(), run.aggregate().lastSeq(), gated), receipts);
            }
            return place;
        } finally {
            Terminal.clearStatus();
        }
    }

    private void keep(String runId, Optional<Receipt> receipt, Map<String, Receipt> receipts) {
        if (gated && receipt.isEmpty()) {
            throw new EnvironmentException("found no judgement of run " + runId
                    + " for --fail-on. Check that a processor is running, and that --archive names its archive.");
        }
        receipt.ifPresent(found -> receipts.put(runId, found));
    }

    /** The judgement counts a run that did not finish its tests as a regression. */
    private static boolean passesGate(Map<String, Receipt> receipts) {
        return !receipts.isEmpty() && receipts.values().stream().allMatch(receipt -> receipt.regressions() == 0);
    }
}
