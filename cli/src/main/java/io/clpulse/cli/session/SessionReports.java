package io.clpulse.cli.session;

import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.questions.Ruling;
import io.clpulse.cli.questions.RunResults;
import io.clpulse.cli.report.CommandRun;
import io.clpulse.cli.report.ReportOptions;
import io.clpulse.cli.summary.JudgementLines;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a command's runs for {@code --junit} and {@code --summary}. It does nothing unless they are asked for. */
final class SessionReports {
    private final ReportOptions files;
    private final List<Followed> runs = new CopyOnWriteArrayList<>();

    /** One run's events. Its id is the first event's, unless it stands for a stored run. */
    private static final class Followed {
        final CommandRun run;
        final RunAggregate aggregate;
        final boolean stored;

        volatile String id;

        Followed(CommandRun run, RunAggregate aggregate, @Nullable String storedId) {
            this.run = run;
            this.aggregate = aggregate;
            this.stored = storedId != null;
            this.id = storedId == null ? "" : storedId;
        }

        void add(Event event) {
            if (id.isEmpty()) {
                id = event.getRunId();
            }
            run.add(event);
        }
    }

    SessionReports(ReportOptions files) {
        this.files = files;
    }

    boolean areWanted() {
        return files.areWanted();
    }

    Path scratchFile() {
        return files.scratchFile();
    }

    /** Takes the events that the caller also adds to the aggregate. */
    Consumer<Event> follow(RunAggregate aggregate, @Nullable String storedId) {
        if (!areWanted()) {
            return event -> {};
        }
        Followed run = new Followed(files.record(), aggregate, storedId);
        runs.add(run);
        return run::add;
    }

    /** Gives the command's exit status, which is this one unless a report cannot be written. */
    int write(int status, Ruling ruling, Map<String, Receipt> receipts, String whyUnjudged, Delivery delivery) {
        if (!areWanted()) {
            return status;
        }
        try {
            List<RunResults> results = new ArrayList<>();
            for (Followed run : runs) {
                Receipt receipt = receipts.get(run.id);
                if (receipt == null && run.stored) {
                    receipt = delivery.recall(run.id).orElse(null);
                }
                RunSummary summary = run.aggregate.summary();
                List<String> notes = receipt == null
                        ? List.of("This run was not judged against history. " + whyUnjudged)
                        : judge(run, receipt, delivery);
                results.add(run.run.results(run.id, summary, receipt, notes));
            }
            files.write(
                    results,
                    results.isEmpty() && ruling.problems().isEmpty() ? Ruling.broken("there is no run") : ruling);
            return status;
        } catch (EnvironmentException e) {
            int broken = ExitStatus.report(e);
            return status == ExitStatus.OK ? broken : status;
        }
    }

    /** Gives the run its marks, and returns what else the judgement says. */
    private static List<String> judge(Followed run, Receipt receipt, Delivery delivery) {
        List<String> notes = new ArrayList<>(JudgementLines.notes(receipt));
        notes.addAll(JudgementLines.fallbacks(receipt));
        if (receipt.newSkips() > 0) {
            notes.add(TerminalText.count(receipt.newSkips(), "new skip") + ", which clpulse diff lists.");
        }
        if (receipt.marks() != null) {
            receipt.marks().forEach(run.run::add);
        }
        if (receipt.mayLackMarks()) {
            try {
                delivery.forEachMark(run.id, run.stored ? 0 : run.aggregate.lastSeq(), run.run::add);
            } catch (EnvironmentException | InputException e) {
                notes.add("Only the first failures have their marks here: " + Problems.reason(e));
                Terminal.warn(notes.get(notes.size() - 1));
            }
        }
        return notes;
    }
}
