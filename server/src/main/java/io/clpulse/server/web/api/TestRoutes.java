package io.clpulse.server.web.api;

import io.clpulse.processors.history.Branches;
import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.storage.Database;
import io.vertx.ext.web.RoutingContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tests, verdicts and launches of one run. */
final class TestRoutes {
    private static final List<String> LEVELS = List.of("test", "subtest");
    private static final List<String> STATUSES = Query.namesOf(Status.values());
    private static final List<Status> WORST_FIRST = Arrays.stream(Status.values())
            .sorted((first, second) -> first == second ? 0 : Statuses.worse(first, second) == first ? -1 : 1)
            .toList();
    private static final List<Status> PASSES =
            WORST_FIRST.stream().filter(Statuses::isPass).toList();
    private static final List<Status> FAILURES =
            WORST_FIRST.stream().filter(Statuses::isFailure).toList();

    private final Statement summaries;
    private final Statement execution;
    private final Statement verdicts;
    private final Statement grid;
    private final Statement history;
    private final Statement launches;
    private final Statement timings;

    TestRoutes(Database database) {
        this.summaries = new Statement(database, "tests.sql");
        this.execution = new Statement(database, "execution.sql");
        this.verdicts = new Statement(database, "verdicts.sql");
        this.grid = new Statement(database, "grid.sql");
        this.history = new Statement(database, "history.sql");
        this.launches = new Statement(database, "launches.sql");
        this.timings = new Statement(database, "timings.sql");
    }

    Object summaries(RoutingContext context) {
        Query query = Query.paged(context, "search", "status", "level", "flaky");
        return summaries.page(
                query.paging(),
                context.pathParam("id"),
                WORST_FIRST,
                query.text("search"),
                query.choice("status", STATUSES),
                query.choice("level", LEVELS),
                query.flag("flaky"));
    }

    Object execution(RoutingContext context) {
        Query query = Query.of(context, "test", "subtest", "iteration");
        return execution
                .rows(
                        context.pathParam("id"),
                        query.required("test"),
                        query.text("subtest"),
                        query.integer("iteration"),
                        WORST_FIRST,
                        PASSES,
                        FAILURES)
                .stream()
                .findAny()
                .orElseThrow(() -> Refusal.notFound("the archive holds no such verdict of this run"));
    }

    Object verdicts(RoutingContext context) {
        Query query = Query.paged(context, "search", "status", "level", "test", "subtest", "iteration", "order");
        return verdicts.page(
                query.paging(),
                context.pathParam("id"),
                WORST_FIRST,
                query.text("search"),
                query.choice("status", STATUSES),
                query.choice("level", LEVELS),
                query.text("test"),
                query.text("subtest"),
                query.integer("iteration"),
                query.choice("order", List.of("oldest", "newest", "worst")));
    }

    Object grid(RoutingContext context) {
        Query query = Query.paged(context, "search");
        return grid.page(query.paging(), context.pathParam("id"), query.text("search"), WORST_FIRST, PASSES, FAILURES);
    }

    Object history(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest");
        return history.page(
                query.paging(), context.pathParam("id"), query.required("test"), query.text("subtest"), Branches.MAIN);
    }

    Object launches(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest", "iteration");
        Paging.Page<Map<String, @Nullable Object>> page = launches.page(
                query.paging(),
                context.pathParam("id"),
                query.text("test"),
                query.text("subtest"),
                query.integer("iteration"));
        for (Map<String, @Nullable Object> launch : page.items()) {
            launch.put(
                    "error_name",
                    launch.get("error") instanceof Number code ? ErrorCodes.describe(code.intValue()) : null);
        }
        return page;
    }

    Object timings(RoutingContext context) {
        Query query = Query.paged(context, "search");
        return timings.page(query.paging(), context.pathParam("id"), query.text("search"));
    }
}
