package io.clpulse.query.questions;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.PartitionWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** A real archive, filled through the run processor's own aggregates but without a broker. */
public final class TestArchive implements AutoCloseable {
    public static final String TOPIC_ID = "topic";

    private static final Instant START = Instant.parse("2025-03-04T05:00:00Z");

    private final Archive archive;
    private final Database database;
    private final Map<Topic, PartitionWriter> writers = new EnumMap<>(Topic.class);
    private final Codec<Event> events = Codec.events();
    private final Codec<Summary> summaries = Codec.summaries();
    private int runs;

    public TestArchive(Path dataFolder) {
        archive = Archive.open(dataFolder.resolve("archive"));
        database = archive.openDatabase();
    }

    public Archive archive() {
        return archive;
    }

    /** Commits what was added. */
    public Database database() {
        writers.values().forEach(writer -> {
            assertThat(writer.commit()).isTrue();
            writer.close();
        });
        writers.clear();
        return database;
    }

    /** Commits what was added. */
    public Questions questions() {
        return new ArchiveQuestions(database());
    }

    public Run find(String runId) {
        return questions().run(runId).orElseThrow();
    }

    /** A run of "suite" on "gpu", at revision "r" and its position. */
    public NewRun run(long position) {
        return run(position, info -> {});
    }

    public NewRun run(long position, Consumer<RunInfo> labels) {
        RunInfo info = new RunInfo();
        info.setSuite("suite");
        info.setDevice("gpu");
        info.setPosition(position);
        info.setRevision("r" + position);
        info.setStartedAt(START.plusSeconds(60L * ++runs));
        labels.accept(info);
        return new NewRun("run-%04d".formatted(runs), info);
    }

    /** A run for each position from 1, from a letter for each: Pass, Fail, Crash, Timeout, Skip, or - for absent. */
    public void history(Map<String, String> lettersByTest) {
        Map<Character, Status> statuses =
                Map.of('P', Status.PASS, 'F', Status.FAIL, 'C', Status.CRASH, 'T', Status.TIMEOUT, 'S', Status.SKIP);
        int length = lettersByTest.values().iterator().next().length();
        for (int at = 0; at < length; at++) {
            NewRun run = run(at + 1);
            for (Map.Entry<String, String> test : lettersByTest.entrySet()) {
                Status status = statuses.get(test.getValue().charAt(at));
                if (status != null) {
                    run.test(test.getKey(), status);
                }
            }
            run.end();
        }
    }

    public static Alert alert(String id, int version, AlertState state, String... tests) {
        Alert alert = new Alert();
        alert.setAlertId(id);
        alert.setVersion(version);
        alert.setKind(AlertKind.NEW_FAILURE);
        alert.setState(state);
        alert.setSuite("suite");
        alert.setDevice("gpu");
        alert.setTitle(id + " broke");
        alert.setLastGood(new RunReference("good", 6L, "r6"));
        alert.setFirstBad(new RunReference("bad", 7L, "r7"));
        alert.setRaised(alert.getFirstBad());
        alert.setRaisedAt(START);
        alert.setChanges(List.of("driver 1, then 2"));
        alert.setTestCount(tests.length);
        alert.setTests(Stream.of(tests)
                .map(test -> new AffectedTest(test, null, null, null, null, false))
                .toList());
        return alert;
    }

    /** Returns the record as the alerts topic would hold it. */
    public byte[] add(Alert alert) {
        byte[] value = Codec.judgements().encode(new Judgement("bad", 1L, TOPIC_ID, 0, 0L, START, alert));
        append(Topic.ALERTS, value);
        return value;
    }

    /** Stores a judgement of the run's latest version. */
    public void add(String runId, SpecificRecord payload) {
        long version = ((Number) questions().summary(runId).objects().get(0).get("version")).longValue();
        append(Topic.ALERTS, Codec.judgements().encode(new Judgement(runId, version, TOPIC_ID, 0, 0L, START, payload)));
    }

    @Override
    public void close() {
        database().close();
    }

    private void append(Topic topic, byte[] value) {
        PartitionWriter writer = writers.computeIfAbsent(topic, key -> archive.writer(topic, TOPIC_ID, 0));
        writer.append(writer.nextOffset(), value);
    }

    public final class NewRun implements RunSink {
        private final String id;
        private final Instant time;
        private final RunAggregate aggregate = RunAggregate.detailed();
        private RunSink sink = this;

        private NewRun(String id, RunInfo info) {
            this.id = id;
            this.time = info.getStartedAt();
            emit(new RunStarted(info));
        }

        public NewRun expecting(Expectations expectations) {
            sink = expectations.apply(this);
            return this;
        }

        /** A verdict for each iteration. */
        public NewRun test(String test, Status... statuses) {
            for (int at = 0; at < statuses.length; at++) {
                sink.emit(Payloads.verdict(test, null, at + 1, statuses[at]));
            }
            return this;
        }

        public NewRun subtest(String test, String subtest, Status status) {
            return verdict(test, status, verdict -> verdict.setSubtest(subtest));
        }

        public NewRun verdict(String test, Status status, Consumer<Verdict> details) {
            Verdict verdict = Payloads.verdict(test, null, 1, status);
            details.accept(verdict);
            sink.emit(verdict);
            return this;
        }

        /** It waits 1 us in the queue and 2 us for the device. */
        public NewRun launch(String test, int iteration, String kernel, String globalSize, long deviceNs) {
            Launch launch = Payloads.launch(test, null, iteration, Payloads.KERNEL_COMMAND);
            launch.setKernel(kernel);
            launch.setGlobalSize(globalSize);
            launch.setQueuedNs(1000L);
            launch.setSubmitNs(2000L);
            launch.setStartNs(4000L);
            launch.setEndNs(4000L + deviceNs);
            emit(launch);
            return this;
        }

        public String end() {
            return end(Ending.COMPLETED);
        }

        public String end(Ending ending) {
            emit(new RunFinished(ending));
            return summarise();
        }

        /** Stores its state so far, and returns its id. */
        public String summarise() {
            SummaryParts.forEach(id, aggregate, part -> append(Topic.SUMMARIES, summaries.encode(part)));
            return id;
        }

        @Override
        public void describe(RunInfo facts) {
            throw new UnsupportedOperationException("give the labels when the run starts");
        }

        @Override
        public void emit(SpecificRecord payload) {
            Event event = new Event(id, aggregate.lastSeq() + 1, time, payload);
            aggregate.add(event);
            append(Topic.EVENTS, events.encode(event));
        }
    }
}
