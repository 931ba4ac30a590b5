package io.clpulse.server.web.amend;

import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.NoSuchRunException;
import io.clpulse.query.amend.Relabelling;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** Removes and relabels runs. The answer comes once their lanes are judged again, by whichever process owns them. */
public final class AmendRoutes {
    private static final String RUN = "/api/v1/runs/:id";
    private static final Duration POLL = Duration.ofMillis(50);

    private final Pipeline pipeline;
    private final ServerLimits limits;

    public AmendRoutes(Pipeline pipeline, ServerLimits limits) {
        this.pipeline = pipeline;
        this.limits = limits;
    }

    public void mount(Router router) {
        router.delete(RUN).handler(this::remove);
        router.post(RUN + "/relabel").handler(this::relabel);
    }

    private void remove(RoutingContext context) {
        Query.of(context);
        amend(context, () -> pipeline.amender().remove(runsOf(context)));
    }

    private void relabel(RoutingContext context) {
        Query query = Query.of(context, "suite", "device", "revision", "position", "branch", "job", "base", "clear");
        RunInfo labels = new RunInfo();
        labels.setSuite(query.text("suite"));
        labels.setDevice(query.text("device"));
        labels.setRevision(query.text("revision"));
        labels.setPosition(query.integer("position"));
        labels.setBranch(query.text("branch"));
        labels.setJob(query.text("job"));
        labels.setBase(query.text("base"));
        Relabelling change = Relabelling.of(labels, query.symbols("clear", Relabelling.Field.class, Set.of()));
        amend(context, () -> pipeline.amender().relabel(runsOf(context), change));
    }

    private void amend(RoutingContext context, Callable<Amended> amendment) {
        long dueNs = System.nanoTime() + limits.answerWait().toNanos();
        context.vertx()
                .executeBlocking(amendment, false)
                .onSuccess(amended -> answerOnceReplayed(context, amended, dueNs))
                .onFailure(failure -> context.fail(
                        failure instanceof NoSuchRunException
                                ? Refusal.notFound(String.valueOf(failure.getMessage()))
                                : failure));
    }

    private void answerOnceReplayed(RoutingContext context, Amended amended, long dueNs) {
        context.vertx()
                .executeBlocking(() -> pipeline.amender().isReplayed(amended), false)
                .onFailure(context::fail)
                .onSuccess(replayed -> {
                    if (replayed) {
                        Json.send(context.response(), amended);
                    } else if (System.nanoTime() - dueNs > 0) {
                        context.fail(new Refusal(
                                504, "the change is stored, but no processor has yet judged its lanes again"));
                    } else if (!context.response().closed()) {
                        context.vertx().setTimer(POLL.toMillis(), timer -> answerOnceReplayed(context, amended, dueNs));
                    }
                });
    }

    private static List<String> runsOf(RoutingContext context) {
        return List.of(context.pathParam("id").split(",", -1));
    }
}
