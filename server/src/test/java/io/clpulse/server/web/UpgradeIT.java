package io.clpulse.server.web;

import static io.clpulse.schemas.LaterRelease.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.LaterRelease;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.Unread;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.storage.Archive;
import io.clpulse.storage.PartitionWriter;
import io.clpulse.storage.Sql;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Today's server, with executors of a later release and with what an earlier server left in its archive. */
@Tag("long")
class UpgradeIT {
    private static final Verdict PASS = Payloads.verdict("add", null, 1, Status.PASS);
    private static final LaterRelease STORED = LaterRelease.ofEvents();
    private static final LaterRelease REJECTED = LaterRelease.ofEvents();

    private static Pipeline pipeline;
    private static WebRole web;

    @BeforeAll
    static void start(@TempDir Path data) {
        Archive archive = Archive.open(data.resolve("archive"));
        leaveRejects(archive);
        leaveAMisreadRun(archive);
        store(archive, Topic.EVENTS, encode(run("dropped", PASS), Codec.events()::encode));
        WriterSchemas.learn(STORED.announcement());
        store(archive, Topic.EVENTS, List.of(STORED.encode(event("other", 7, PASS))));
        forgetAllSchemas();

        pipeline = TestPipeline.start(data);
        web = WebRole.start(pipeline, WebSettings.loopback(0));
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    @Test
    void aLaterExecutorsRunIsJudgedAndWhatItAddedIsKept() throws Exception {
        LaterRelease later = LaterRelease.ofEvents();
        List<Event> run = run("later", PASS, PASS, Payloads.verdict("mul", null, 1, Status.FAIL));
        List<byte[]> values = encode(run, later::encode);
        values.set(1, later.encode(run.get(1), verdict -> verdict.put("extra", Map.of("volts", List.of(1.1)))));
        values.set(2, later.encodeAs(run.get(2), "Power", 250f));
        values.set(3, later.encode(run.get(3), LaterRelease.symbol("status", "ALIKE")));

        publish(Topic.EVENTS, "later", values, later.announcement());

        assertThat(judged("later", 4).regressions()).isZero();
        assertThat(outcome("later")).containsExactly("[passed, 4]");
        assertThat(rows("SELECT test, status FROM verdicts WHERE run_id = 'later' ORDER BY seq"))
                .containsExactly("[add, pass]", "[mul, pass]");
        assertThat(rows("SELECT unread, value FROM originals WHERE run_id = 'later' ORDER BY seq"))
                .containsExactly(
                        "[the field extra, %s]".formatted(base64(values.get(1))),
                        "[the kind Power, %s]".formatted(base64(values.get(2))),
                        "[the Status ALIKE, %s]".formatted(base64(values.get(3))));
        assertThat(rows("SELECT reason FROM rejects WHERE value = from_base64('%s')".formatted(base64(values.get(2)))))
                .containsExactly("[only a later release can read the kind Power]");
    }

    @Test
    void whatMayFailARunIsNeverGreen() throws Exception {
        LaterRelease later = LaterRelease.ofEvents();
        Map<String, Function<Event, byte[]>> unknowns = Map.of(
                "the kind Veto", event -> later.encodeAs(event, "Veto", "too hot"),
                "the Status ODD", event -> later.encode(event, LaterRelease.symbol("status", "ODD")));
        for (Map.Entry<String, Function<Event, byte[]>> unknown : unknowns.entrySet()) {
            String runId = unknown.getKey().replace(' ', '-');
            List<Event> run = run(runId, PASS, Payloads.verdict("mul", null, 1, Status.PASS));
            List<byte[]> values = encode(run, later::encode);
            values.set(2, unknown.getValue().apply(run.get(2)));

            publish(Topic.EVENTS, runId, values, later.announcement());

            assertThat(judged(runId, 3).regressions()).isPositive();
            assertThat(outcome(runId)).containsExactly("[incomplete, 3]");
            assertThat(rows("SELECT unnest(notices).message FROM runs WHERE run_id = '%s'".formatted(runId)))
                    .singleElement()
                    .asString()
                    .contains("cannot read " + unknown.getKey());
        }
    }

    @Test
    void theRelayTakesLaterEventsOnceItIsToldTheirSchema() throws JsonProcessingException {
        LaterRelease later = LaterRelease.ofEvents();
        byte[] body = ApiClient.JSON.writeValueAsBytes(encode(run("relayed", PASS), later::encode));
        ApiClient api = ApiClient.of(web).with("Content-Type", "application/json");
        String route = "/relay/runs/relayed/events";

        assertThat(api.call("POST", route, body).status()).isEqualTo(400);
        assertThat(api.with(WriterSchemas.HEADER, "AAAA")
                        .call("POST", route, body)
                        .error())
                .startsWith("cannot use the writer's schema");
        api.with(WriterSchemas.HEADER, base64(later.announcement()))
                .call("POST", route, body)
                .ok();

        judged("relayed", 2);
        assertThat(outcome("relayed")).containsExactly("[passed, 2]");
        assertThat(announcementsOf("relayed", 3)).containsExactly(base64(later.announcement()), "none", "none");
    }

    @Test
    void aSchemaThatWasAnnouncedBeforeThisStartComesFromTheArchive() throws Exception {
        publish(Topic.EVENTS, "unannounced", encode(run("unannounced", PASS), STORED::encode), new byte[0]);

        judged("unannounced", 2);
        assertThat(outcome("unannounced")).containsExactly("[passed, 2]");
        assertThat(rows("FROM taken_up WHERE run_id = 'unannounced'")).isEmpty();
    }

    @Test
    void rejectedRunsAppearWholeAndOnceThoughKafkaNeverHadThem() throws Exception {
        assertThat(rows("SELECT count(*) FROM rejects WHERE topic_id = 'gone'")).containsExactly("[13]");

        publish(Topic.EVENTS, "herald", encode(run("herald", PASS), REJECTED::encode), REJECTED.announcement());

        assertThat(judged("rejected", 3).regressions()).isPositive();
        judged("halved", 8);
        assertThat(outcome("rejected")).containsExactly("[failed, 3]");
        assertThat(rows("SELECT outcome, suite, epoch_ms(started_at), launches, totals_tests FROM runs"
                        + " WHERE run_id = 'halved'"))
                .containsExactly("[passed, halved, 1234, 1, 1]");
        assertThat(rows("SELECT run_id, count(*), count(DISTINCT seq) FROM events"
                        + " WHERE run_id IN ('rejected', 'halved') GROUP BY run_id ORDER BY run_id"))
                .containsExactly("[halved, 9, 9]", "[rejected, 4, 4]");
        assertThat(rows("SELECT reason FROM rejects WHERE topic_id = 'gone'"))
                .containsExactly("[not Avro single-object encoding]");
    }

    @Test
    void aRunThatAnEarlierProcessorDroppedIsJudged() {
        judged("dropped", 2);
        assertThat(outcome("dropped")).containsExactly("[passed, 2]");
    }

    @Test
    void aRunThatAnEarlierProcessorMisreadIsJudgedAgain() {
        assertThat(judged("misread", 3).regressions()).isZero();
        assertThat(outcome("misread")).containsExactly("[passed, 3]");
        assertThat(rows("SELECT count(*) FROM verdicts WHERE run_id = 'misread'"))
                .containsExactly("[1]");
    }

    @Test
    void aLaterProcessorsSummaryIsJudgedButAnUnknownStatusFailsTheGate() throws Exception {
        LaterRelease later = new LaterRelease(Summary.getClassSchema());
        for (String status : List.of("PASS", "ODD")) {
            TestSummary test = new TestSummary();
            test.setTest("add");
            test.setStatus(Status.PASS);
            test.setExecutions(1);
            test.setPasses(1);
            test.setFailedIterations(List.of());
            Summary tests = new Summary(status, 1L, 0, 2, Instant.now(), new TestSummaries(List.of(test)));
            Summary last = new Summary(status, 1L, 1, 2, Instant.now(), summary(status, Outcome.PASSED, 0));
            byte[] first = later.encode(
                    tests,
                    part -> LaterRelease.symbol("status", status)
                            .accept((GenericRecord) ((List<?>) part.get("tests")).get(0)));

            publish(Topic.SUMMARIES, status, List.of(first, later.encode(last)), later.announcement());

            await().atMost(TestPipeline.PATIENCE).until(() -> pipeline.archive().isJudged(status, 1));
        }
        assertThat(rows("SELECT run_id, regressions FROM judgements WHERE run_id IN ('PASS', 'ODD') ORDER BY run_id"))
                .containsExactly("[ODD, 1]", "[PASS, 0]");
    }

    /** A run that was sent twice, and one during which the archiver was upgraded. */
    private static void leaveRejects(Archive archive) {
        List<byte[]> rejected =
                encode(run("rejected", PASS, Payloads.verdict("mul", null, 1, Status.FAIL)), REJECTED::encode);
        List<Event> halved = run(
                "halved",
                Payloads.measurement("add", null, 1, "speed", Double.NaN, "GB/s"),
                Payloads.launch("add", null, 1, Payloads.KERNEL_COMMAND),
                PASS,
                new LogChunk(ByteBuffer.wrap(new byte[] {1, 2})),
                new EvidenceChunk("ab".repeat(32), 5L, 0L, null, false, false),
                Payloads.apiError("add", null, 1, "clFinish", -5, 1),
                new Totals(1L, 1L, null, null));
        store(archive, Topic.EVENTS, rejected);
        store(archive, Topic.EVENTS, List.of(new byte[] {1}));
        store(archive, Topic.EVENTS, rejected);
        store(archive, Topic.EVENTS, encode(halved.subList(0, 4), REJECTED::encode));
        store(archive, Topic.EVENTS, encode(halved.subList(4, 9), Codec.events()::encode));
    }

    private static void leaveAMisreadRun(Archive archive) {
        List<byte[]> events = encode(run("misread", PASS), Codec.events()::encode);
        RunSummary summary = summary("misread", Outcome.INCOMPLETE, 2);
        summary.setNotices(List.of(
                new Unread(Unread.Loss.OUTCOME, "the Status PASS", Codec.fingerprintOf(events.get(0))).notice()));
        long version = RunVersions.endedAt(2);
        Instant time = summary.getLastEventAt();
        store(archive, Topic.EVENTS, events);
        store(
                archive,
                Topic.SUMMARIES,
                List.of(Codec.summaries().encode(new Summary("misread", version, 0, 1, time, summary))));
        store(
                archive,
                Topic.ALERTS,
                List.of(Codec.judgements()
                        .encode(new Judgement("misread", version, "gone", 0, 0L, time, new RunJudged(1, List.of())))));
    }

    private static void forgetAllSchemas() {
        for (int count = 0; count < WriterSchemas.MOST_LEARNED; count++) {
            WriterSchemas.learn(new LaterRelease(Judgement.getClassSchema()).announcement());
        }
        assertThat(WriterSchemas.isKnown(STORED.fingerprint())).isFalse();
    }

    private static RunInfo labels(String suite) {
        RunInfo labels = new RunInfo();
        labels.setSuite(suite);
        labels.setDevice("gpu");
        labels.setStartedAt(Instant.ofEpochMilli(1234));
        labels.setProperties(Map.of("cores", "2"));
        return labels;
    }

    private static RunSummary summary(String suite, Outcome outcome, long lastSeq) {
        return new RunSummary(
                labels(suite),
                outcome,
                Ending.COMPLETED,
                lastSeq,
                Instant.now(),
                Map.of("pass", 1L),
                Map.of(),
                0L,
                0L,
                0L,
                List.of(),
                null);
    }

    private static List<Event> run(String runId, Object... payloads) {
        List<Object> all = new ArrayList<>(List.of(payloads));
        all.add(0, new RunStarted(labels(runId)));
        all.add(new RunFinished(Ending.COMPLETED));
        return IntStream.range(0, all.size())
                .mapToObj(seq -> event(runId, seq, all.get(seq)))
                .toList();
    }

    private static List<byte[]> encode(List<Event> events, Function<Event, byte[]> writer) {
        return new ArrayList<>(events.stream().map(writer).toList());
    }

    private static void store(Archive archive, Topic topic, List<byte[]> values) {
        try (PartitionWriter writer = archive.writer(topic, "gone", 0)) {
            values.forEach(value -> writer.append(writer.nextOffset(), value));
            assertThat(writer.commit()).isTrue();
        }
    }

    private static void publish(Topic topic, String key, List<byte[]> values, byte[] announcement) throws Exception {
        for (int index = 0; index < values.size(); index++) {
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(topic.topicName(), key.getBytes(UTF_8), values.get(index));
            if (index == 0 && announcement.length > 0) {
                record.headers().add(WriterSchemas.HEADER, announcement);
            }
            pipeline.kafka().producer().send(record).get();
        }
    }

    private static List<String> announcementsOf(String runId, int events) {
        List<String> found = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer = pipeline.kafka().newFollower()) {
            consumer.assign(List.of(new TopicPartition(Topic.EVENTS.topicName(), 0)));
            await().atMost(TestPipeline.PATIENCE).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> {
                    if (runId.equals(new String(record.key(), UTF_8))) {
                        found.add(Stream.of(record.headers().toArray())
                                .map(header -> base64(header.value()))
                                .findFirst()
                                .orElse("none"));
                    }
                });
                return found.size() >= events;
            });
        }
        return found;
    }

    private static Receipt judged(String runId, long lastSeq) {
        return pipeline.judged(runId, lastSeq)
                .orTimeout(TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private static List<String> outcome(String runId) {
        return rows("SELECT outcome, last_seq FROM runs WHERE run_id = '%s'".formatted(runId));
    }

    private static List<String> rows(String query) {
        return pipeline.database().list(Sql.of(query), row -> row.cells().toString());
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
