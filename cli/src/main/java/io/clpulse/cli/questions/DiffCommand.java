package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;
import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.processors.history.SetupChange;
import io.clpulse.query.questions.Diff;
import io.clpulse.query.questions.Diff.Change;
import io.clpulse.query.questions.Diff.Kind;
import io.clpulse.query.questions.Diff.LaneSetup;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.problem.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Compare two runs, revisions or devices: new failures first.",
        footer = {
            "",
            "A side is latest, a run id, or a revision, device, job, position, branch or source.",
            "Where a word could be several of those, say which: position:12, device:NAME."
        })
public final class DiffCommand implements Callable<Integer> {
    private static final int CHANGES_SHOWN = 60;

    private static final Columns<Change> COLUMNS = new Columns<Change>()
            .add("change", Change::kind)
            .add("suite", Change::suite)
            .add("device", Change::device)
            .add("test", Change::test)
            .add("subtest", Change::subtest)
            .add("before", Change::before)
            .add("after", Change::after)
            .add("message", Change::message)
            .add("series", Change::series)
            .add("before_ns", Change::beforeNs)
            .add("after_ns", Change::afterNs)
            .add("before_samples", Change::beforeSamples)
            .add("after_samples", Change::afterSamples)
            .add("arguments", Change::arguments)
            .add("name", change -> null);

    @Mixin
    QueryOptions query = new QueryOptions();

    @Mixin
    AnswerOptions answer = new AnswerOptions();

    @Parameters(
            arity = "0..2",
            paramLabel = "[BEFORE] AFTER",
            hideParamSyntax = true,
            description = "Default: the latest run's whole build, against the build before or a change's base.")
    List<String> sides = new ArrayList<>();

    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            description = "The smallest change in time to list. Default: 10.")
    double thresholdPercent = 100 * Diff.DEFAULT_THRESHOLD;

    @Override
    public Integer call() {
        if (!Double.isFinite(thresholdPercent) || thresholdPercent < 0) {
            throw new InputException("--threshold takes a percentage, 0 or more");
        }
        try (Questions questions = query.open()) {
            Diff diff = questions.diff(
                    sides.size() == 2 ? sides.get(0) : null,
                    sides.isEmpty() ? "latest" : sides.get(sides.size() - 1),
                    query.scope(questions),
                    thresholdPercent / 100,
                    Slice.first(answer.limit(CHANGES_SHOWN)));
            answer.print(() -> table(diff), () -> document(diff));
            diff.after().stream()
                    .filter(run -> !"completed".equals(run.ending()))
                    .forEach(run -> Terminal.warn(Wording.unfinished(run)));
        }
        return ExitStatus.OK;
    }

    /** A change in the setup, or a lane that has not run, is a row without a test. */
    private static Table table(Diff diff) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        diff.changes().forEach(change -> rows.add(COLUMNS.cells(change)));
        diff.notRun()
                .forEach(lane ->
                        rows.add(rowOf(Map.of("change", "not_run", "suite", lane.suite(), "device", lane.device()))));
        for (LaneSetup lane : diff.setup()) {
            for (SetupChange change : lane.changes()) {
                Map<String, @Nullable Object> cells = new HashMap<>();
                cells.put("change", Names.of(change.kind()));
                cells.put("suite", lane.suite());
                cells.put("device", lane.device());
                cells.put("name", change.name());
                cells.put("before", change.before());
                cells.put("after", change.after());
                rows.add(rowOf(cells));
            }
        }
        return new Table(COLUMNS.names(), rows);
    }

    private static List<@Nullable Object> rowOf(Map<String, ? extends @Nullable Object> cells) {
        List<@Nullable Object> row = new ArrayList<>();
        COLUMNS.names().forEach(column -> row.add(cells.get(column)));
        return row;
    }

    private static Document document(Diff diff) {
        Document document = new Document();
        document.heading(
                1,
                diff.totals().isEmpty()
                        ? "No test differs" + (diff.notRun().isEmpty() ? "" : " in the lanes that ran")
                        : diff.totals().entrySet().stream()
                                .map(total -> phrase(total.getKey(), total.getValue()))
                                .collect(joining(", ")));
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Before", describe(diff.before()));
        facts.put("After", describe(diff.after()));
        if (!diff.notRun().isEmpty()) {
            facts.put(
                    "Not run yet",
                    diff.notRun().stream()
                            .map(lane -> Wording.lane(lane.suite(), lane.device()))
                            .collect(joining(", ")));
        }
        addIfChanged(facts, "Driver", diff, run -> requireNonNullElse(run.driverVersion(), Lane.UNKNOWN));
        addIfChanged(facts, "Suite version", diff, run -> requireNonNullElse(run.suiteVersion(), Lane.UNKNOWN));
        document.facts(facts);
        boolean manyLanes =
                diff.changes().stream().map(DiffCommand::lane).distinct().count() > 1;
        diff.totals().forEach((kind, total) -> {
            List<Change> changes = diff.changes().stream()
                    .filter(change -> change.kind() == kind)
                    .toList();
            document.heading(2, phrase(kind, total));
            document.table(
                    List.of("test", "arguments", "series", "before", "after", "change", "samples", "lane", "message"),
                    changes.stream().map(change -> cells(change, manyLanes)).toList());
            Wording.noteRest(document, changes.size(), total);
        });
        diff.setup().forEach(lane -> {
            document.heading(2, "The driver's setup changed: " + Wording.lane(lane.suite(), lane.device()));
            document.table(
                    List.of("what", "name", "before", "after"),
                    lane.changes().stream().map(DiffCommand::cells).toList());
        });
        return document;
    }

    private static List<String> cells(SetupChange change) {
        String missing = change.kind() == SetupChange.Kind.EXTENSION ? "absent" : "unset";
        return row(
                Names.of(change.kind()),
                change.name(),
                requireNonNullElse(change.before(), missing),
                requireNonNullElse(change.after(), missing));
    }

    private static List<String> cells(Change change, boolean withLane) {
        boolean timed = change.series() != null;
        return row(
                Wording.name(change.test(), change.subtest()),
                change.arguments(),
                change.series(),
                timed ? Wording.duration(change.beforeNs()) : change.before(),
                timed ? Wording.duration(change.afterNs()) : change.after(),
                Wording.change(change.beforeNs(), change.afterNs()),
                timed ? change.beforeSamples() + ", " + change.afterSamples() : null,
                withLane ? lane(change) : null,
                Wording.gist(change.message()));
    }

    private static String phrase(Kind kind, long total) {
        return switch (kind) {
            case NEW_FAILURE -> count(total, "new failure");
            case NEW_FLAKE -> count(total, "new flake");
            case FIXED -> total + " fixed";
            case MISSING -> total + " missing";
            case NEWLY_SKIPPED -> total + " newly skipped";
            case SLOWER -> total + " slower";
            case FASTER -> total + " faster";
            case CHANGED -> total + " with another status";
            case ADDED -> total + " added";
            case UNCERTAIN_TIME -> count(total, "time") + " with too few samples to judge";
        };
    }

    private static String describe(List<Run> runs) {
        List<String> lanes = distinct(runs, run -> Wording.lane(run.suite(), run.device()));
        return "%s of %s: %s"
                .formatted(
                        runs.size() == 1 ? runs.get(0).label() : count(runs.size(), "run"),
                        lanes.size() == 1 ? lanes.get(0) : count(lanes.size(), "lane"),
                        String.join(", ", distinct(runs, Run::outcome)));
    }

    private static void addIfChanged(Map<String, String> facts, String name, Diff diff, Function<Run, String> fact) {
        List<String> before = distinct(diff.before(), fact);
        List<String> after = distinct(diff.after(), fact);
        if (!before.equals(after)) {
            facts.put(name, String.join(", ", before) + ", then " + String.join(", ", after));
        }
    }

    private static List<String> distinct(List<Run> runs, Function<Run, String> fact) {
        return runs.stream().map(fact).distinct().sorted().toList();
    }

    private static String lane(Change change) {
        return Wording.lane(change.suite(), change.device());
    }
}
