package io.clpulse.storage;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TestSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Encoded records, and short ways to get them into an archive and out again. */
public final class Records {
    public static final Instant TIME = Instant.parse("2025-03-04T05:06:07.008Z");

    private static final ThreadLocal<Codec<Event>> EVENTS = ThreadLocal.withInitial(Codec::events);

    private Records() {}

    public static byte[] event(String runId, long seq, Instant time, Object payload) {
        return EVENTS.get().encode(new Event(runId, seq, time, payload));
    }

    public static byte[] event(String runId, long seq, Object payload) {
        return event(runId, seq, TIME, payload);
    }

    public static Launch launch(long startNs) {
        Launch launch = Payloads.launch("saxpy", null, 1, Payloads.KERNEL_COMMAND);
        launch.setKernel("axpy");
        launch.setQueuedNs(startNs - 20);
        launch.setSubmitNs(startNs - 10);
        launch.setStartNs(startNs);
        launch.setEndNs(startNs + 50);
        return launch;
    }

    public static byte[][] launches(String runId, long firstSeq, long lastSeq) {
        return LongStream.rangeClosed(firstSeq, lastSeq)
                .mapToObj(seq -> event(runId, seq, launch(1000 + 100 * seq)))
                .toArray(byte[][]::new);
    }

    public static byte[] summary(String runId, long version, int part, int parts, Object payload) {
        return Codec.summaries().encode(new Summary(runId, version, part, parts, TIME, payload));
    }

    public static RunSummary run(Outcome outcome) {
        RunSummary run = new RunSummary();
        run.setInfo(new RunInfo());
        run.getInfo().setProperties(Map.of("it's", "a \"b\""));
        run.setOutcome(outcome);
        run.setLastEventAt(TIME);
        run.setTestCounts(Map.of("pass", 2L));
        run.setSubtestCounts(Map.of());
        run.setNotices(List.of(Payloads.notice(Severity.WARNING, "hot")));
        return run;
    }

    public static TestSummaries tests(String... names) {
        return new TestSummaries(Stream.of(names)
                .map(name -> {
                    TestSummary test = new TestSummary();
                    test.setTest(name);
                    test.setStatus(Status.FAIL);
                    test.setExecutions(3);
                    test.setPasses(1);
                    test.setFailures(2);
                    test.setFlaky(true);
                    test.setFailedIterations(List.of(1, 3));
                    return test;
                })
                .toList());
    }

    public static byte[] judgement(String runId, long version, Instant time, Object payload) {
        return Codec.judgements().encode(new Judgement(runId, version, "summaries", 0, 0L, time, payload));
    }

    public static byte[] judged(String runId, long version) {
        Finding finding = new Finding(AlertKind.NEW_FAILURE, "broke", null, List.of("a"), false);
        return judgement(runId, version, TIME, new RunJudged(1, List.of(finding)));
    }

    public static Alert alert(String id, int version, AlertState state, String... tests) {
        Alert alert = new Alert();
        alert.setAlertId(id);
        alert.setVersion(version);
        alert.setKind(AlertKind.NEW_FAILURE);
        alert.setState(state);
        alert.setSuite("suite");
        alert.setDevice("device");
        alert.setTitle("broke");
        alert.setFirstBad(new RunReference("bad", 7L, null));
        alert.setRaised(new RunReference("raised", 8L, null));
        alert.setRaisedAt(TIME);
        alert.setChanges(List.of("driver: 1, then \"2\""));
        alert.setTestCount(tests.length);
        alert.setTests(Stream.of(tests)
                .map(name -> {
                    AffectedTest test = new AffectedTest();
                    test.setTest(name);
                    return test;
                })
                .toList());
        return alert;
    }

    public static void append(PartitionWriter writer, byte[]... values) {
        for (byte[] value : values) {
            writer.append(writer.nextOffset(), value);
        }
    }

    /** Commits the values as the next batch of the topic's only partition. */
    public static void store(Archive archive, Topic topic, byte[]... values) {
        try (PartitionWriter writer = archive.writer(topic, "first", 0)) {
            append(writer, values);
            if (!writer.commit()) {
                throw new AssertionError("lost a race");
            }
        }
    }

    /** Each row as text, such as "[a, 1]". */
    public static List<String> rows(Database database, String query, Object... parameters) {
        return database.list(Sql.of(query), row -> row.cells().toString(), parameters);
    }
}
