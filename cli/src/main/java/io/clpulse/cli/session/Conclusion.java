package io.clpulse.cli.session;

import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.session.Gate.GateAnswer;
import io.clpulse.cli.session.Gate.JudgedRun;
import io.clpulse.cli.summary.CommandRows;
import io.clpulse.cli.summary.Notices;
import io.clpulse.cli.summary.Purpose;
import io.clpulse.cli.summary.SummaryPrinter;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.kafka.MissingRightException;
import io.clpulse.processors.links.PageLinks;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a command ends once its runs have. */
record Conclusion(
        Purpose purpose,
        Gate gate,
        FormatOption format,
        SessionReports reports,
        boolean printsRows,
        Optional<URI> page) {
    /**
     * Stores the runs, prints the summary, writes the reports and gives the exit status.
     *
     * @param recalled by id, the stored runs that stand for inputs which were not read again
     * @param obstacles whatever else keeps a gate from passing
     */
    int reach(List<SessionRun> runs, Map<String, JudgedRun> recalled, List<String> obstacles, Delivery delivery) {
        Map<String, RunAggregate> results = new LinkedHashMap<>();
        runs.forEach(run -> results.put(run.id(), run.aggregate()));
        results.values().forEach(run -> Notices.warn(run.summary(), purpose));
        boolean forPeople = format.format() == TableFormat.TABLE;
        SummaryPrinter printer = new SummaryPrinter(
                forPeople ? Terminal.out() : Terminal.err(), purpose, forPeople ? results : Map.of());
        printer.printOpening();

        boolean passed = !runs.isEmpty() && runs.stream().allMatch(run -> outcome(run) == Outcome.PASSED);
        Map<String, JudgedRun> judged = new LinkedHashMap<>(recalled);
        String place = "";
        EnvironmentException broken = null;
        try {
            place = runs.isEmpty() ? "" : store(runs, delivery, judged);
        } catch (EnvironmentException e) {
            broken = e;
        }
        Map<String, Receipt> receipts = new LinkedHashMap<>();
        judged.forEach((runId, run) -> receipts.put(runId, run.receipt()));
        printer.printRest(receipts);
        printPlace(printer, place, runs);
        if (!forPeople && printsRows) {
            format.print(CommandRows.of(results, receipts));
        }

        List<String> problems = new ArrayList<>(obstacles);
        problems.addAll(gate.fallbackLines(judged.values()));
        GateAnswer answer = gate.isSet() ? gate.answer(judged.values(), obstacles) : null;
        boolean accepted = answer == null ? passed || purpose == Purpose.INGEST : answer.passed();
        int status = accepted ? ExitStatus.OK : ExitStatus.NOT_PASSED;
        String whyUnjudged = place.isEmpty() ? "No judgement came." : place + ".";
        if (broken != null) {
            int reported = ExitStatus.report(broken);
            status = purpose == Purpose.TESTS && !passed ? ExitStatus.NOT_PASSED : reported;
            answer = answer == null ? null : GateAnswer.failed(List.of("the results were not judged"));
            whyUnjudged = "Its delivery failed.";
            problems.add("the results were not judged: " + Problems.reason(broken));
        }
        if (answer != null) {
            printer.printLine(answer.line());
        }
        return reports.write(status, gate.ruling(answer, problems), receipts, whyUnjudged, delivery);
    }

    private void printPlace(SummaryPrinter printer, String place, List<SessionRun> runs) {
        printer.printLine(place);
        if (!place.isEmpty()) {
            page.ifPresent(url -> printer.printLine(
                    "Build: " + PageLinks.buildOf(url, runs.get(0).id())));
        }
    }

    private String store(List<SessionRun> runs, Delivery delivery, Map<String, JudgedRun> judged) {
        if (Terminal.isLive()) {
            Terminal.status("Storing the results...");
        }
        try {
            String place = delivery.await(runs.stream().map(SessionRun::id).toList());
            for (SessionRun run : runs) {
                receipt(run, delivery).ifPresent(found -> judged.put(run.id(), new JudgedRun(outcome(run), found)));
            }
            return place;
        } finally {
            Terminal.clearStatus();
        }
    }

    private Optional<Receipt> receipt(SessionRun run, Delivery delivery) {
        Optional<Receipt> receipt;
        try {
            receipt = delivery.receipt(run.id(), run.aggregate().lastSeq(), gate.isSet() || reports.areWanted());
        } catch (MissingRightException e) {
            if (gate.isSet()) {
                throw new EnvironmentException(
                        "run %s was sent, but --fail-on cannot read its judgement: %s"
                                .formatted(run.id(), Problems.reason(e)),
                        e);
            }
            Terminal.warn("The reports lack the judgement of run %s: %s".formatted(run.id(), Problems.reason(e)));
            return Optional.empty();
        }
        if (gate.isSet() && receipt.isEmpty()) {
            throw new EnvironmentException("found no judgement of run " + run.id()
                    + " for --fail-on. Check that a processor is running, and that --archive names its archive.");
        }
        if (receipt.filter(Receipt::predatesMarks).isPresent()
                && (gate.onSkips() || run.info().getBase() != null)) {
            throw new EnvironmentException(
                    "run %s was judged by clpulse 0.1.0, which does not know %s. Upgrade the server."
                            .formatted(run.id(), gate.onSkips() ? "--fail-on skips" : "--base"));
        }
        return receipt;
    }

    private static Outcome outcome(SessionRun run) {
        return run.aggregate().summary().getOutcome();
    }
}
