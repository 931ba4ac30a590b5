package io.clpulse.server.web.api;

import io.clpulse.processors.flakiness.FailureRate;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.Diff;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.SeriesName;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.Trend;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.vertx.ext.web.RoutingContext;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The answers that the commands report, flaky, timing and diff give too. */
final class QuestionRoutes {
    private final Questions questions;

    private record Classified(
            String suite,
            String device,
            String test,
            @Nullable String subtest,
            TestClass testClass,
            Run since,
            long failures,
            long executions,
            double rateLow,
            double rateHigh,
            int runs,
            int failedRuns,
            ClassifiedTest.@Nullable LastFailure lastFailure) {
        static Classified of(ClassifiedTest test) {
            FailureRate rate = test.rate();
            return new Classified(
                    test.suite(),
                    test.device(),
                    test.test(),
                    test.subtest(),
                    test.testClass(),
                    test.since(),
                    rate.failures(),
                    rate.executions(),
                    rate.low(),
                    rate.high(),
                    test.runs(),
                    test.failedRuns(),
                    test.lastFailure());
        }
    }

    private record Point(
            String runId,
            @Nullable String revision,
            @Nullable Long position,
            @Nullable String driverVersion,
            double value) {
        static Point of(Trend.Point point) {
            Run run = point.run();
            return new Point(run.runId(), run.revision(), run.position(), run.driverVersion(), point.value());
        }
    }

    private record Line(
            String id,
            String suite,
            String device,
            SeriesName series,
            String unit,
            List<Point> points,
            List<Trend.Step> steps) {
        static Line of(Trend trend) {
            List<Point> points = trend.points().stream().map(Point::of).toList();
            return new Line(
                    trend.id(), trend.suite(), trend.device(), trend.series(), trend.unit(), points, trend.steps());
        }
    }

    private record Comparison(
            List<Run> before,
            List<Run> after,
            Map<String, Long> totals,
            List<Diff.Change> items,
            List<Diff.LaneSetup> setup,
            List<Lane> notRun,
            double threshold,
            @Nullable Long nextOffset) {}

    private record Judged(
            @Nullable Long regressions,
            List<String> notes,
            @Nullable RunLabel base) {}

    QuestionRoutes(Questions questions) {
        this.questions = questions;
    }

    static Scope scope(Query query) {
        return new Scope(query.text("suite"), query.text("device"));
    }

    Object failures(RoutingContext context) {
        Query query = Query.paged(context, "unfinished");
        Paging paging = query.paging();
        Run run = run(context);
        int rows = paging.rowsFromStart();
        return paging.cut(
                (query.flag("unfinished") ? questions.unfinished(run, rows) : questions.failures(run, rows)).listed());
    }

    Object judgement(RoutingContext context) {
        Query.of(context);
        RunDetails details = questions.details(run(context));
        return new Judged(details.regressions(), details.notes(), details.judgedBase());
    }

    Object flaky(RoutingContext context) {
        Query query = Query.paged(context, "search", "suite", "device", "class");
        Paging paging = query.paging();
        Set<TestClass> wanted = query.symbols("class", TestClass.class, EnumSet.of(TestClass.FLAKY));
        return paging.cut(questions
                        .classes(scope(query), wanted, query.text("search"), paging.rowsFromStart())
                        .tests())
                .map(Classified::of);
    }

    Object trends(RoutingContext context) {
        Query query = Query.paged(context, "search", "suite", "device");
        Paging paging = query.paging();
        return paging.cut(questions
                        .trends(scope(query), query.text("search"), paging.rowsFromStart())
                        .listed())
                .map(Line::of);
    }

    /** A page holds up to its limit of each kind of change, or of the kinds asked for. */
    Object diff(RoutingContext context) {
        Query query = Query.paged(context, "before", "after", "suite", "device", "kind");
        Paging paging = query.paging();
        Set<Diff.Kind> kinds = query.symbols("kind", Diff.Kind.class, EnumSet.allOf(Diff.Kind.class));

        Diff diff = questions.diff(
                query.text("before"),
                query.required("after"),
                scope(query),
                Diff.DEFAULT_THRESHOLD,
                new Slice(paging.limit(), paging.offset()));
        Map<String, Long> totals = new LinkedHashMap<>();
        diff.totals().forEach((kind, total) -> totals.put(Names.of(kind), total));
        long next = (long) paging.offset() + paging.limit();
        return new Comparison(
                diff.before(),
                diff.after(),
                totals,
                diff.changes().stream()
                        .filter(change -> kinds.contains(change.kind()))
                        .toList(),
                diff.setup(),
                diff.notRun(),
                Diff.DEFAULT_THRESHOLD,
                kinds.stream().anyMatch(kind -> diff.totals().getOrDefault(kind, 0L) > next) ? next : null);
    }

    private Run run(RoutingContext context) {
        return questions
                .run(context.pathParam("id"))
                .orElseThrow(() -> new Refusal(503, "the run has only just started; try again shortly"));
    }
}
