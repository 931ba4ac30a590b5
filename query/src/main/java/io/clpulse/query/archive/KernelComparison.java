package io.clpulse.query.archive;

import io.clpulse.query.questions.FailureGroup.FailedTest;
import io.clpulse.query.questions.FailureGroup.Kernel;
import io.clpulse.query.questions.FailureGroup.WorkSize;
import io.clpulse.query.questions.Run;
import io.clpulse.schemas.ErrorCodes;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The kernels that a group's failures launched, set against passing executions of the same tests. */
record KernelComparison(long failures, long passes, List<Kernel> kernels) {
    private static final Sql KERNELS = Sql.load(KernelComparison.class, "failure-kernels.sql");
    private static final int SIZE_LEVEL = 0;
    private static final int KERNEL_LEVEL = 3;

    /** One comparison for each group of tests, in the same order. */
    static List<KernelComparison> of(
            Database database, Run run, @Nullable String runBefore, List<List<FailedTest>> groups) {
        List<Long> numbers = new ArrayList<>();
        List<String> tests = new ArrayList<>();
        List<String> subtests = new ArrayList<>();
        List<Long> iterations = new ArrayList<>();
        for (int group = 0; group < groups.size(); group++) {
            for (FailedTest test : groups.get(group)) {
                for (int iteration : test.iterations()) {
                    numbers.add((long) group);
                    tests.add(test.test());
                    subtests.add(Objects.requireNonNullElse(test.subtest(), ""));
                    iterations.add((long) iteration);
                }
            }
        }
        List<KernelComparison> comparisons = new ArrayList<>();
        Map<String, List<WorkSize>> sizes = new HashMap<>();
        List<Kernel> kernels = new ArrayList<>();
        Database runs = database.ofRuns(runBefore == null ? List.of(run.runId()) : List.of(run.runId(), runBefore));
        for (Row row : runs.list(KERNELS, row -> row, run.runId(), numbers, tests, subtests, iterations)) {
            long failing = row.number("failing_executions");
            long passing = row.number("passing_executions");
            if (row.number("level") == SIZE_LEVEL) {
                sizes.computeIfAbsent(row.text("name"), name -> new ArrayList<>())
                        .add(new WorkSize(
                                row.textOrNull("global_size"), row.textOrNull("local_size"), failing, passing));
            } else if (row.number("level") == KERNEL_LEVEL) {
                String name = row.text("name");
                kernels.add(new Kernel(
                        name,
                        failing,
                        passing,
                        row.number("in_flight_executions"),
                        errors(row),
                        sizes.getOrDefault(name, List.of())));
            } else {
                comparisons.add(new KernelComparison(failing, passing, List.copyOf(kernels)));
                sizes.clear();
                kernels.clear();
            }
        }
        return comparisons;
    }

    private static List<String> errors(Row row) {
        return AnswerRows.numbers(row, "errors").stream()
                .map(code -> ErrorCodes.name(code.intValue()).orElse(code.toString()))
                .sorted()
                .toList();
    }
}
