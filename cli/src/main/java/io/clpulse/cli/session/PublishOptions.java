package io.clpulse.cli.session;

import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.delivery.DeliveryOptions;
import io.clpulse.cli.delivery.RecordedDelivery;
import io.clpulse.cli.options.ExpectationOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.report.ReportOptions;
import io.clpulse.cli.summary.Purpose;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.problem.InputException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command that makes runs. */
public final class PublishOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Mixin
    DeliveryOptions delivery;

    @Mixin
    ExpectationOptions expectations;

    @Mixin
    FormatOption format;

    @Mixin
    ReportOptions reports;

    @Option(
            names = "--fail-on",
            paramLabel = "A,B",
            split = ",",
            hideParamSyntax = true,
            completionCandidates = Gate.Conditions.class,
            description =
                    "regression: exit with 1 only for what is new against the lane's history, or for an unfinished"
                            + " run. skips: exit with 1 for tests that are newly skipped too."
                            + " fallback: exit with 1 for tests that pass without their kernels too.")
    List<String> failOn = new ArrayList<>();

    private boolean printsRows = true;

    /** For a command that has JSON and CSV of its own, in place of a row for each run. */
    public void printNoRuns() {
        printsRows = false;
    }

    /** False if JSON or CSV has standard output to itself. */
    public boolean isForPeople() {
        return format.format() == TableFormat.TABLE;
    }

    /** Prints in the chosen format, for an answer that needs no run. */
    public void print(Table table) {
        format.print(table);
    }

    public RunSession openForTests(RecordOption record) {
        return openForTests(record, List.of(), List.of(), List.of());
    }

    /** With a suite's own expectation files. */
    public RunSession openForTests(RecordOption record, List<Path> baselines, List<Path> flakes, List<Path> skips) {
        Gate gate = Gate.of(failOn);
        if (record.file != null && gate.isSet()) {
            throw new InputException("--fail-on needs history, and --out only records. Give it to 'clpulse ingest'.");
        }
        Expectations expected = expectations.read(baselines, flakes, skips);
        return new RunSession(
                record.file != null ? new RecordedDelivery(record.file) : spooled(),
                expected,
                delivery.sendsEvidence(),
                new Conclusion(
                        Purpose.TESTS,
                        gate,
                        format,
                        new SessionReports(reports),
                        printsRows,
                        record.file != null ? Optional.empty() : page()));
    }

    public RunSession openForIngest() {
        Gate gate = Gate.of(failOn);
        Expectations expected = expectations.read();
        return new RunSession(
                spooled(),
                expected,
                delivery.sendsEvidence(),
                new Conclusion(Purpose.INGEST, gate, format, new SessionReports(reports), true, page()));
    }

    public Path dataFolder() {
        return delivery.dataFolder();
    }

    private Optional<URI> page() {
        return delivery.page(OptionDefaults.configOf(command));
    }

    private Delivery spooled() {
        return delivery.open(OptionDefaults.configOf(command));
    }
}
