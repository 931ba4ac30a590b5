package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.clpulse.processors.history.AlertCauses;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.SharedCause;
import io.clpulse.query.questions.SharedCause.Handling;
import io.clpulse.query.questions.SharedCause.InRun;
import io.clpulse.query.questions.SharedCause.Member;
import io.clpulse.query.questions.SharedCause.Occurrence;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups the failures of several runs by cause, with the marks that their judgements stored. It works on open runs. */
final class SharedCauses {
    private static final Sql BUCKETS =
            Sql.load(SharedCauses.class, "wrong-verdicts.sql", "marked-failures.sql", "cause-buckets.sql");
    private static final Sql TESTS =
            Sql.load(SharedCauses.class, "wrong-verdicts.sql", "marked-failures.sql", "cause-tests.sql");
    private static final Sql ALERTS = Sql.load(SharedCauses.class, "cause-alerts.sql");
    private static final int MOST_BUCKETS = 20_000;
    private static final Slice FIRST_TESTS = Slice.first(5);
    private static final List<Status> STATUSES = Stream.concat(
                    FailureCause.FAILURES.stream(), Stream.of(Status.EXPECTED_FAIL, Status.INCOMPLETE))
            .toList();

    private final Database database;
    private final Map<String, Lane> lanesByRun;

    /** A cause with the rows of its buckets, the most urgent first. */
    private record Buckets(FailureCause cause, List<Row> rows) {
        long urgency() {
            return rows.get(0).number("urgency");
        }

        long size() {
            return rows.stream().mapToLong(row -> row.number("size")).sum();
        }
    }

    SharedCauses(Database database, List<LaneRun> runs) {
        this.database = database;
        this.lanesByRun = runs.stream().collect(toMap(LaneRun::runId, LaneRun::lane));
    }

    /** New ones first, then those without a mark, then the excused; the largest first among each. */
    Found<SharedCause> list(Slice slice) {
        List<Buckets> all = causes();
        List<Buckets> page =
                all.stream().skip(slice.offset()).limit(slice.limit()).toList();
        if (page.isEmpty()) {
            return new Found<>(List.of(), all.size());
        }
        Map<String, List<Row>> rows = rows(page, FIRST_TESTS).stream().collect(groupingBy(row -> row.text("cause")));
        List<String> tests = rows.values().stream()
                .flatMap(List::stream)
                .map(row -> row.textOrNull("test"))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<Row> alerts = database.list(ALERTS, row -> row, tests);
        return new Found<>(
                page.stream()
                        .flatMap(buckets -> Stream.ofNullable(
                                        rows.get(buckets.cause().id()))
                                .map(own -> cause(buckets, own, alerts)))
                        .toList(),
                all.size());
    }

    /** None for a cause that these runs do not have. */
    List<Member> tests(String causeId, Slice slice) {
        return members(rows(
                causes().stream()
                        .filter(buckets -> buckets.cause().id().equals(causeId))
                        .toList(),
                slice));
    }

    private List<Buckets> causes() {
        return ask(BUCKETS, MOST_BUCKETS).stream()
                .collect(groupingBy(FailureCause::of, LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .map(cause -> new Buckets(cause.getKey(), cause.getValue()))
                .sorted(comparing(Buckets::urgency).thenComparing(buckets -> -buckets.size()))
                .toList();
    }

    private List<Row> rows(List<Buckets> causes, Slice tests) {
        List<String> buckets = new ArrayList<>();
        List<String> ids = new ArrayList<>();
        for (Buckets cause : causes) {
            cause.rows().forEach(row -> buckets.add(row.text("bucket")));
            ids.addAll(Collections.nCopies(cause.rows().size(), cause.cause().id()));
        }
        return ask(TESTS, buckets, ids, tests.limit(), tests.offset());
    }

    private List<Row> ask(Sql sql, Object... others) {
        List<String> runIds = List.copyOf(lanesByRun.keySet());
        Object[] parameters =
                Stream.concat(Stream.of(runIds, STATUSES), Stream.of(others)).toArray();
        return PrunedRuns.aboutFailures(
                database, runIds, sql, asked -> database.ofRuns(runIds).list(asked, row -> row, parameters));
    }

    private SharedCause cause(Buckets buckets, List<Row> rows, List<Row> alerts) {
        Row first = buckets.rows().get(0);
        List<Row> ofRuns = rows.stream().filter(row -> row.get("test") == null).toList();
        List<InRun> runs = ofRuns.stream()
                .map(row -> new InRun(StoredRuns.id(row), mark(row), row.number("tests")))
                .toList();
        List<Member> tests = members(rows);
        List<Occurrence> ofFirstTest = tests.get(0).failures();
        return new SharedCause(
                buckets.cause().id(),
                buckets.cause().status(),
                first.textOrNull("message"),
                first.textOrNull("location"),
                mostUrgent(ofFirstTest),
                ofRuns.get(0).number("test_count"),
                runs,
                tests,
                alerts.stream()
                        .filter(alert -> isAbout(alert, buckets.cause(), tests))
                        .map(SharedCauses::handling)
                        .distinct()
                        .toList());
    }

    private boolean isAbout(Row alert, FailureCause cause, List<Member> tests) {
        Lane lane = new Lane(alert.text("suite"), alert.text("device"));
        return AlertCauses.covers(alert.textOrNull("cause"), cause.status(), cause.signature())
                && tests.stream()
                        .filter(test -> test.test().equals(alert.text("test")))
                        .flatMap(test -> test.failures().stream())
                        .anyMatch(failure -> lane.equals(lanesByRun.get(failure.runId())));
    }

    private static @Nullable Mark mostUrgent(List<Occurrence> failures) {
        Mark marked = failures.stream()
                .map(Occurrence::mark)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        return marked == Mark.NEW || failures.stream().allMatch(failure -> failure.mark() != null) ? marked : null;
    }

    private static List<Member> members(List<Row> rows) {
        return rows.stream()
                .filter(row -> row.get("test") != null)
                .collect(groupingBy(TestName::of, LinkedHashMap::new, mapping(SharedCauses::occurrence, toList())))
                .entrySet()
                .stream()
                .map(test -> new Member(test.getKey().test(), test.getKey().subtest(), test.getValue()))
                .toList();
    }

    private static Occurrence occurrence(Row row) {
        return new Occurrence(
                StoredRuns.id(row),
                row.number("iteration"),
                mark(row),
                row.textOrNull("explanation"),
                AnswerRows.labelOrNull(row, "since"));
    }

    private static Handling handling(Row row) {
        return new Handling(
                row.text("alert_id"),
                Names.parse(StoredAlert.State.class, row.text("state")),
                row.textOrNull("owner"),
                row.textOrNull("bug"));
    }

    private static @Nullable Mark mark(Row row) {
        return row.get("mark") == null ? null : Names.parse(Mark.class, row.text("mark"));
    }
}
