package io.clpulse.server.web.api;

import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.notify.DeliveryFault;
import io.clpulse.query.archive.AlertEntries;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.server.notify.ArchivedDeliveries;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.storage.AlertAction;
import io.clpulse.storage.Archive;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Alerts, and what people do about them. */
final class AlertRoutes {
    private static final int TESTS_SHOWN = 20;
    private static final int LONGEST_NOTE = 1000;
    private static final int LONGEST_OWNER = 100;
    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)https?://[^\\s\\p{Cc}/][^\\s\\p{Cc}]{0,2000}");
    private static final Instant LAST_MUTE = Instant.parse("9999-12-31T00:00:00Z");

    private final Questions questions;
    private final AlertEntries entries;
    private final Archive archive;

    private record Faults(List<DeliveryFault> items) {}

    AlertRoutes(Questions questions, AlertEntries entries, Archive archive) {
        this.entries = entries;
        this.questions = questions;
        this.archive = archive;
    }

    Object list(RoutingContext context) {
        Query query = Query.paged(context, "suite", "device", "state", "kind");
        Paging paging = query.paging();
        return paging.of(questions
                .alerts(QuestionRoutes.scope(query), states(query), kinds(query), paging.slice())
                .listed());
    }

    Object entries(RoutingContext context) {
        Query query = Query.paged(context, "suite", "device", "state", "kind");
        Paging paging = query.paging();
        return paging.counted(entries.list(QuestionRoutes.scope(query), states(query), kinds(query), paging.slice()));
    }

    Object entry(RoutingContext context) {
        Query.of(context);
        return entries.around(context.pathParam("id")).orElseThrow(() -> noSuchAlert(context.pathParam("id")));
    }

    Object history(RoutingContext context) {
        Paging paging = Query.paged(context).paging();
        return paging.of(entries.history(ids(context), paging.slice()));
    }

    Object deliveryFaults(RoutingContext context) {
        Query.of(context);
        return new Faults(new ArchivedDeliveries(archive.site()).faults());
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

    /** An owner or a bug that is given empty is taken away. */
    Object note(RoutingContext context) {
        String note = within(
                LONGEST_NOTE,
                "a note",
                Query.of(context, "note", "owner", "bug").text("note"));
        String owner = within(LONGEST_OWNER, "an owner", stripped(context, "owner"));
        String bug = stripped(context, "bug");
        if (bug != null && !bug.isEmpty() && !WEB_ADDRESS.matcher(bug).matches()) {
            throw Refusal.badRequest("a bug is a link that starts with http:// or https://, not '" + bug + "'");
        }
        if (note == null && owner == null && bug == null) {
            throw Refusal.badRequest("give a note, an owner or a bug");
        }
        List<String> ids = ids(context);
        archive.recordAlertNote(ids, note, owner, bug);
        return find(ids.get(0));
    }

    Object clear(RoutingContext context) {
        return act(context, AlertAction.CLEAR, null, Query.of(context, "note").text("note"));
    }

    private StoredAlert act(
            RoutingContext context, AlertAction action, @Nullable Instant until, @Nullable String note) {
        within(LONGEST_NOTE, "a note", note);
        List<String> ids = ids(context);
        archive.recordAlertAction(ids, action, until, note);
        return find(ids.get(0));
    }

    /** Several may be given, with commas between them. */
    private List<String> ids(RoutingContext context) {
        List<String> ids =
                Stream.of(context.pathParam("id").split(",", -1)).distinct().toList();
        Set<String> known =
                entries.withIds(ids).stream().map(StoredAlert::alertId).collect(toSet());
        for (String id : ids) {
            if (!known.contains(id)) {
                throw noSuchAlert(id);
            }
        }
        return ids;
    }

    private StoredAlert find(RoutingContext context) {
        return find(context.pathParam("id"));
    }

    private StoredAlert find(String id) {
        return questions.alert(id, TESTS_SHOWN).orElseThrow(() -> noSuchAlert(id));
    }

    private static Refusal noSuchAlert(String id) {
        return Refusal.notFound("no alert has the id " + id);
    }

    private static Set<StoredAlert.State> states(Query query) {
        return query.symbols("state", StoredAlert.State.class, StoredAlert.UNRESOLVED);
    }

    private static Set<AlertKind> kinds(Query query) {
        return query.symbols("kind", AlertKind.class, EnumSet.allOf(AlertKind.class));
    }

    private static @Nullable String stripped(RoutingContext context, String name) {
        String value = context.queryParams().get(name);
        return value == null ? null : value.strip();
    }

    private static @Nullable String within(int most, String what, @Nullable String text) {
        if (text != null && text.length() > most) {
            throw Refusal.badRequest(what + " holds at most " + most + " characters");
        }
        return text;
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
