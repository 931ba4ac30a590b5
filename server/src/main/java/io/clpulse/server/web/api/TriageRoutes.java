package io.clpulse.server.web.api;

import io.clpulse.query.archive.TriageViews;
import io.clpulse.query.archive.TriageViews.Sought;
import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.TestGrid;
import io.clpulse.query.questions.TestTimes;
import io.clpulse.schemas.Names;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A build, a test or a kernel across lanes, and the search for them. */
final class TriageRoutes {
    private final TriageViews views;

    private record Times(
            List<RunLabel> builds,
            List<TestTimes.AcrossDevices> items,
            @Nullable Long nextOffset) {}

    private record Results(
            List<RunLabel> builds,
            List<TestGrid.Square> items,
            List<TestGrid.Sample> causes,
            @Nullable Long nextOffset) {}

    private record Suites(List<String> items) {}

    TriageRoutes(TriageViews views) {
        this.views = views;
    }

    Object build(RoutingContext context) {
        return views.build(Query.of(context, "of").required("of"));
    }

    Object causes(RoutingContext context) {
        Query query = Query.paged(context, "of");
        Paging paging = query.paging();
        return paging.counted(views.causes(query.required("of"), paging.slice()));
    }

    Object testsOfCause(RoutingContext context) {
        Query query = Query.paged(context, "of", "cause");
        Paging paging = query.paging();
        return paging.of(views.testsOfCause(query.required("of"), query.required("cause"), paging.slice()));
    }

    Object suites(RoutingContext context) {
        return new Suites(views.suitesWith(Query.of(context, "test").required("test")));
    }

    Object results(RoutingContext context) {
        Query query = Query.paged(context, "suite", "test", "subtest");
        Paging paging = query.paging();
        TestGrid grid = views.results(
                query.required("suite"),
                query.required("test"),
                query.text("subtest"),
                new Slice(paging.limit(), paging.offset()));
        return new Results(
                grid.builds(),
                grid.results(),
                grid.causes(),
                grid.hasEarlier() ? (long) paging.offset() + paging.limit() : null);
    }

    Object times(RoutingContext context) {
        Query query = Query.paged(context, "suite", "test", "kernel");
        Paging paging = query.paging();
        TestTimes times =
                views.times(query.required("suite"), query.text("test"), query.text("kernel"), paging.slice());
        Paging.Page<TestTimes.AcrossDevices> page = paging.of(times.series());
        return new Times(times.builds(), page.items(), page.nextOffset());
    }

    Object kernelTests(RoutingContext context) {
        Query query = Query.paged(context, "name");
        Paging paging = query.paging();
        return paging.of(views.testsLaunching(query.required("name"), paging.slice()));
    }

    Object kernelPrograms(RoutingContext context) {
        Query query = Query.paged(context, "name");
        Paging paging = query.paging();
        return paging.of(views.programsWith(query.required("name"), paging.slice()));
    }

    Object kernelFindings(RoutingContext context) {
        Query query = Query.paged(context, "name");
        Paging paging = query.paging();
        return paging.of(views.findingsAgainst(query.required("name"), paging.slice()));
    }

    Object search(RoutingContext context) {
        Query query = Query.paged(context, "among", "search");
        Paging paging = query.paging();
        String among = query.choice("among", Query.namesOf(Sought.values()));
        return paging.of(views.search(
                among == null ? Sought.TESTS : Names.parse(Sought.class, among),
                query.required("search"),
                paging.slice()));
    }
}
