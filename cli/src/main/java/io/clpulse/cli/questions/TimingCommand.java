package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Trend;
import io.clpulse.query.questions.Trend.Point;
import io.clpulse.query.questions.Trend.Step;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Follow kernels' and tests' times across runs, and show their lasting steps.")
public final class TimingCommand implements Callable<Integer> {
    private static final int SERIES_SHOWN = 30;
    private static final int RUNS_DRAWN = 24;
    private static final String BARS = "▁▂▃▄▅▆▇█";

    /** A drawing spans at least this much of its top value, so that noise looks small. */
    private static final double LEAST_SPAN = 0.2;

    @Mixin
    QueryOptions query = new QueryOptions();

    @Mixin
    AnswerOptions answer = new AnswerOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "TEXT",
            description = "Only tests, kernels and measurements with this text in their names.")
    @Nullable
    String text;

    @Option(names = "--points", description = "List each run's value.")
    boolean points;

    private record Value(Trend trend, Point point) {}

    @Override
    public Integer call() {
        try (Questions questions = query.open()) {
            Found<Trend> found = questions.trends(query.scope(questions), text, answer.limit(SERIES_SHOWN));
            if (points) {
                List<Value> values = found.listed().stream()
                        .flatMap(trend -> trend.points().stream().map(point -> new Value(trend, point)))
                        .toList();
                answer.print(() -> pointColumns().table(values), () -> pointsDocument(found));
            } else {
                answer.print(() -> trendColumns().table(found.listed()), () -> document(found));
            }
        }
        return ExitStatus.OK;
    }

    private static <T> Columns<T> seriesColumns(Function<T, Trend> trend) {
        return new Columns<T>()
                .add("suite", item -> trend.apply(item).suite())
                .add("device", item -> trend.apply(item).device())
                .addSeries(item -> trend.apply(item).series())
                .add("unit", item -> trend.apply(item).unit());
    }

    private static Columns<Trend> trendColumns() {
        return TimingCommand.<Trend>seriesColumns(trend -> trend)
                .add("runs", trend -> trend.points().size())
                .add("latest", Trend::latest)
                .add("steps", trend -> trend.steps().size())
                .add("change", TimingCommand::lastStep, Step::change)
                .add("before", TimingCommand::lastStep, Step::before)
                .add("after", TimingCommand::lastStep, Step::after)
                .add(
                        "step_position",
                        TimingCommand::lastStep,
                        step -> step.firstAfter().position())
                .add(
                        "step_revision",
                        TimingCommand::lastStep,
                        step -> step.firstAfter().revision())
                .add(
                        "step_run_id",
                        TimingCommand::lastStep,
                        step -> step.firstAfter().runId());
    }

    private static Columns<Value> pointColumns() {
        return seriesColumns(Value::trend)
                .add("run_id", value -> value.point().run().runId())
                .add("position", value -> value.point().run().position())
                .add("revision", value -> value.point().run().revision())
                .add("started_at", value -> value.point().run().startedAt())
                .add("value", value -> value.point().value());
    }

    private static Document document(Found<Trend> found) {
        Document document = titled(found);
        boolean manyLanes =
                found.listed().stream().map(TimingCommand::lane).distinct().count() > 1;
        document.table(
                List.of("test", "series", "runs", "latest", "last runs", "step", "from", "since", "lane"),
                found.listed().stream()
                        .map(trend -> {
                            Step step = lastStep(trend);
                            return row(
                                    Wording.name(trend.series().test(), null),
                                    trend.series().label(),
                                    trend.points().size(),
                                    Wording.quantity(trend.latest(), trend.unit()),
                                    drawing(trend.points()),
                                    step == null ? null : Wording.change(step.before(), step.after()),
                                    step == null ? null : Wording.quantity(step.before(), trend.unit()),
                                    step == null ? null : step.firstAfter().label(),
                                    manyLanes ? lane(trend) : null);
                        })
                        .toList());
        Wording.noteRest(document, found.listed().size(), found.total());
        return document;
    }

    private static Document pointsDocument(Found<Trend> found) {
        Document document = titled(found);
        Wording.noteRest(document, found.listed().size(), found.total());
        for (Trend trend : found.listed()) {
            document.heading(
                    2,
                    "%s: %s, in %s"
                            .formatted(
                                    Wording.name(trend.series().test(), null),
                                    trend.series().label(),
                                    lane(trend)));
            document.table(
                    List.of("run", "started", "median", "step"),
                    trend.points().stream()
                            .map(point -> row(
                                    point.run().label(),
                                    Wording.time(point.run().startedAt()),
                                    Wording.quantity(point.value(), trend.unit()),
                                    trend.steps().stream()
                                            .filter(step -> step.firstAfter().equals(point.run()))
                                            .findAny()
                                            .map(step -> Wording.change(step.before(), step.after()))
                                            .orElse(null)))
                            .toList());
        }
        return document;
    }

    private static Document titled(Found<Trend> found) {
        Document document = new Document();
        document.heading(1, found.total() + " timing series");
        return document;
    }

    private static @Nullable Step lastStep(Trend trend) {
        return trend.steps().isEmpty() ? null : trend.steps().get(trend.steps().size() - 1);
    }

    private static String lane(Trend trend) {
        return Wording.lane(trend.suite(), trend.device());
    }

    private static String drawing(List<Point> points) {
        List<Point> last = points.subList(Math.max(0, points.size() - RUNS_DRAWN), points.size());
        DoubleSummaryStatistics range = last.stream().mapToDouble(Point::value).summaryStatistics();
        double span = Math.max(range.getMax() - range.getMin(), LEAST_SPAN * Math.abs(range.getMax()));
        StringBuilder bars = new StringBuilder();
        last.forEach(point -> bars.append(
                BARS.charAt((int) Math.round((point.value() - range.getMin()) / span * (BARS.length() - 1)))));
        return last.size() > 1 ? bars.toString() : "";
    }
}
