package io.clpulse.server.web.api;

import io.clpulse.query.archive.RunViews;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.LaunchChoice;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.ResultFilter;
import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.avro.Status;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.storage.Database;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tests, verdicts and launches of one run. */
final class TestRoutes {
    private static final List<String> LEVELS = List.of("test", "subtest");
    private static final List<String> STATUSES = Query.namesOf(Status.values());

    private final Questions questions;
    private final Database database;

    private record Outline(RunViews.@Nullable DistinctTests distinctTests, boolean hasPrevious) {}

    TestRoutes(Questions questions, Database database) {
        this.database = database;
        this.questions = questions;
    }

    Object summaries(RoutingContext context) {
        Query query = Query.paged(context, "search", "status", "level", "flaky");
        Paging paging = query.paging();
        return paging.of(questions.tests(context.pathParam("id"), results(query), query.flag("flaky"), paging.slice()));
    }

    Object execution(RoutingContext context) {
        Query query = Query.of(context, "test", "subtest", "iteration");
        return questions
                .execution(
                        context.pathParam("id"),
                        query.required("test"),
                        query.text("subtest"),
                        query.integer("iteration"))
                .objects()
                .stream()
                .findAny()
                .orElseThrow(() -> Refusal.notFound("the archive holds no such verdict of this run"));
    }

    Object verdicts(RoutingContext context) {
        Query query = Query.paged(context, "search", "status", "level", "test", "subtest", "iteration", "order");
        Paging paging = query.paging();
        String order = query.choice("order", List.of("oldest", "newest", "worst"));
        return paging.of(
                questions.verdicts(context.pathParam("id"), results(query), executions(query), order, paging.slice()));
    }

    Object grid(RoutingContext context) {
        Query query = Query.paged(context, "search");
        Paging paging = query.paging();
        return paging.of(questions.grid(context.pathParam("id"), query.text("search"), paging.slice()));
    }

    Object history(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest");
        Paging paging = query.paging();
        return paging.of(questions.pastResults(
                context.pathParam("id"), query.required("test"), query.text("subtest"), paging.slice()));
    }

    Object launches(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest", "iteration", "outside", "search", "order");
        Paging paging = query.paging();
        LaunchChoice choice = new LaunchChoice(
                executions(query),
                query.flag("outside"),
                query.text("search"),
                query.choice("order", List.of("oldest", "newest", "slowest", "failed")));
        Paging.Counted<Map<String, @Nullable Object>> page =
                paging.counted(views(context).launches(choice, paging.slice()));
        for (Map<String, @Nullable Object> launch : page.items()) {
            launch.put(
                    "error_name",
                    launch.get("error") instanceof Number code ? ErrorCodes.describe(code.intValue()) : null);
        }
        return page;
    }

    Object timings(RoutingContext context) {
        Query query = Query.paged(context, "search");
        Paging paging = query.paging();
        return paging.of(questions.series(context.pathParam("id"), query.text("search"), paging.slice()));
    }

    Object openTests(RoutingContext context) {
        Paging paging = Query.paged(context).paging();
        return paging.of(views(context).openTests(paging.slice()));
    }

    Object outline(RoutingContext context) {
        Query.of(context);
        return new Outline(
                views(context).distinctTests().orElse(null), views(context).hasPrevious());
    }

    Object testsOfCause(RoutingContext context) {
        Query query = Query.paged(context, "cause");
        Paging paging = query.paging();
        return paging.of(views(context).testsOfCause(query.required("cause"), paging.slice()));
    }

    private RunViews views(RoutingContext context) {
        return new RunViews(database, context.pathParam("id"));
    }

    private static ResultFilter results(Query query) {
        return new ResultFilter(query.text("search"), query.choice("status", STATUSES), query.choice("level", LEVELS));
    }

    static ExecutionFilter executions(Query query) {
        return new ExecutionFilter(query.text("test"), query.text("subtest"), query.integer("iteration"));
    }
}
