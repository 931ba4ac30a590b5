package io.clpulse.server.web.api;

import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.storage.AlertAction;
import io.clpulse.storage.Archive;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Alerts, and what people do about them. */
final class AlertRoutes {
    private static final int TESTS_SHOWN = 20;
    private static final int LONGEST_NOTE = 1000;
    private static final Instant LAST_MUTE = Instant.parse("9999-12-31T00:00:00Z");

    private final Questions questions;
    private final Archive archive;

    AlertRoutes(Questions questions, Archive archive) {
        this.questions = questions;
        this.archive = archive;
    }

    Object list(RoutingContext context) {
        Query query = Query.paged(context, "suite", "device", "state", "kind");
        Paging paging = query.paging();
        return paging.of(questions
                .alerts(
                        QuestionRoutes.scope(query),
                        query.symbols("state", StoredAlert.State.class, StoredAlert.UNRESOLVED),
                        query.symbols("kind", AlertKind.class, EnumSet.allOf(AlertKind.class)),
                        paging.slice())
                .listed());
    }

    Object one(RoutingContext context) {
        Query.of(context);
        return find(context);
    }

    Object tests(RoutingContext context) {
        Paging paging = Query.paged(context).paging();
        return paging.of(questions.alertTests(find(context).alertId(), paging.slice()));
    }

    Object findings(RoutingContext context) {
        Paging paging = Query.paged(context).paging();
        return paging.of(
                questions.alertFindings(find(context).alertId(), paging.slice()).listed());
    }

    Object acknowledge(RoutingContext context) {
        return act(context, AlertAction.ACK, null, Query.of(context, "note").text("note"));
    }

    Object mute(RoutingContext context) {
        Query query = Query.of(context, "note", "until");
        String until = query.text("until");
        return act(context, AlertAction.MUTE, until == null ? null : futureTime(until), query.text("note"));
    }

    Object clear(RoutingContext context) {
        Query.of(context);
        return act(context, AlertAction.CLEAR, null, null);
    }

    private StoredAlert act(
            RoutingContext context, AlertAction action, @Nullable Instant until, @Nullable String note) {
        if (note != null && note.length() > LONGEST_NOTE) {
            throw Refusal.badRequest("a note holds at most " + LONGEST_NOTE + " characters");
        }
        archive.recordAlertAction(find(context).alertId(), action, until, note);
        return find(context);
    }

    private StoredAlert find(RoutingContext context) {
        String id = context.pathParam("id");
        return questions.alert(id, TESTS_SHOWN).orElseThrow(() -> Refusal.notFound("no alert has the id " + id));
    }

    private static Instant futureTime(String text) {
        try {
            Instant time = Instant.parse(text);
            if (time.isBefore(Instant.now()) || time.isAfter(LAST_MUTE)) {
                throw Refusal.badRequest("until must lie ahead; leave it out to mute for good");
            }
            return time;
        } catch (DateTimeParseException e) {
            throw Refusal.badRequest("until must be a time such as 2030-01-31T09:00:00Z, not '" + text + "'");
        }
    }
}
