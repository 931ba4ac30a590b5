package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;
import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.document.Document;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.FailureGroup.FailedTest;
import io.clpulse.query.questions.FailureGroup.Kernel;
import io.clpulse.query.questions.FailureGroup.WorkSize;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Objects;

/** Failure groups, for programs and for people. */
final class GroupsView {
    private static final int MESSAGE_LINES = 12;
    private static final int SIZES_SHOWN = 3;

    private static final Columns<WorkSize> SIZES = new Columns<WorkSize>()
            .add("global_size", WorkSize::globalSize)
            .add("local_size", WorkSize::localSize)
            .add("failing", WorkSize::failing)
            .add("passing", WorkSize::passing);

    private static final Columns<Kernel> KERNELS = new Columns<Kernel>()
            .add("kernel", Kernel::name)
            .add("failing", Kernel::failing)
            .add("passing", Kernel::passing)
            .add("in_flight", Kernel::inFlight)
            .add("errors", Kernel::errors)
            .add("sizes", kernel -> SIZES.table(kernel.sizes()).objects());

    private static final Columns<FailedTest> TESTS = new Columns<FailedTest>()
            .add("test", FailedTest::test)
            .add("subtest", FailedTest::subtest)
            .add("mark", FailedTest::mark)
            .add("since_position", FailedTest::since, Run::position)
            .add("failures", FailedTest::failures)
            .add("failed_iterations", FailedTest::iterations)
            .add("rerun", FailedTest::rerun)
            .add("reason", FailedTest::reason)
            .add("explanation", FailedTest::explanation)
            .add("since_revision", FailedTest::since, Run::revision)
            .add("since_run_id", FailedTest::since, Run::runId);

    static final Columns<FailureGroup> COLUMNS = new Columns<FailureGroup>()
            .add("group_id", FailureGroup::id)
            .add("mark", FailureGroup::mark)
            .add("status", FailureGroup::status)
            .add("location", FailureGroup::location)
            .add("message", FailureGroup::message)
            .add("failures", FailureGroup::failures)
            .add("test_count", FailureGroup::testCount)
            .add("failures_compared", FailureGroup::failuresCompared)
            .add("passes_compared", FailureGroup::passesCompared)
            .add("kernels", group -> KERNELS.table(group.kernels()).objects())
            .add("tests", group -> TESTS.table(group.tests()).objects());

    private GroupsView() {}

    /** Each group lists at most this many tests. */
    static void addTo(Document document, String heading, Found<FailureGroup> answer, int mostTests) {
        if (answer.listed().isEmpty()) {
            return;
        }
        document.heading(2, heading + ": " + count(answer.total(), "group"));
        Wording.noteRest(document, answer.listed().size(), answer.total());
        answer.listed().forEach(group -> add(document, group, mostTests));
    }

    private static void add(Document document, FailureGroup group, int mostTests) {
        boolean failed = !Statuses.isUnfinished(Names.parse(Status.class, group.status()));
        boolean marked = group.tests().stream().anyMatch(test -> test.reason() != null);
        String member = group.tests().stream().allMatch(test -> test.subtest() != null) ? "subtest" : "test";
        String noun = failed ? "failure" : "execution";
        document.heading(
                3,
                count(group.failures(), noun) + " in " + count(group.testCount(), member)
                        + (group.location() == null ? "" : " at " + group.location())
                        + (failed ? " (" + group.status() + (marked ? ", " + Names.of(group.mark()) : "") + ")" : ""));
        document.excerpt(Objects.requireNonNullElse(group.message(), ""), MESSAGE_LINES);
        List<FailedTest> shown = group.tests().stream().limit(mostTests).toList();
        boolean repeated = shown.stream().anyMatch(test -> !test.iterations().equals(List.of(1)));
        document.table(
                List.of("test", "history", "since", "iterations", "why"),
                shown.stream()
                        .map(test -> row(
                                Wording.name(test.test(), test.subtest()),
                                marked ? Names.of(test.mark()) : null,
                                test.since() == null ? null : test.since().label(),
                                repeated ? Wording.numbers(test.iterations()) : null,
                                test.explanation()))
                        .toList());
        if (group.testCount() > shown.size()) {
            document.paragraph("And " + count(group.testCount() - shown.size(), "more " + member) + ".");
        }
        document.table(
                List.of(
                        "launched",
                        failed ? "in failures" : "in these",
                        "in passes",
                        "note",
                        failed ? "work sizes (failures, passes)" : "work sizes (these, passes)"),
                group.kernels().stream()
                        .map(kernel -> row(
                                kernel.name(),
                                kernel.failing() + " of " + group.failuresCompared(),
                                group.passesCompared() == 0 ? null : kernel.passing() + " of " + group.passesCompared(),
                                note(kernel),
                                sizes(kernel)))
                        .toList());
        shown.stream()
                .map(FailedTest::rerun)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(rerun -> {
                    document.paragraph("To run it again:");
                    document.excerpt(rerun, MESSAGE_LINES);
                });
    }

    private static String note(Kernel kernel) {
        String errors = String.join(", ", kernel.errors());
        return kernel.inFlight() == 0 ? errors : ("in flight at the end " + errors).strip();
    }

    private static String sizes(Kernel kernel) {
        List<WorkSize> sizes = kernel.sizes().stream()
                .filter(size -> size.globalSize() != null)
                .toList();
        return sizes.stream()
                .limit(SIZES_SHOWN)
                .map(size -> "%s%s (%d, %d)"
                        .formatted(
                                size.globalSize(),
                                size.localSize() == null ? "" : "/" + size.localSize(),
                                size.failing(),
                                size.passing()))
                .collect(joining("; ", "", sizes.size() > SIZES_SHOWN ? "; and more" : ""));
    }
}
