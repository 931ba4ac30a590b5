package io.clpulse.server.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineIT {
    @TempDir
    Path data;

    @Test
    void runsAreArchivedOnceAndClosingDrainsWhatWasAccepted() {
        String drained;
        try (Pipeline pipeline = TestPipeline.start(data)) {
            String judged = TestPipeline.run(pipeline, new RunInfo(), run -> {
                        run.emit(Payloads.launch("add", null, 1, Payloads.KERNEL_COMMAND));
                        run.emit(Payloads.verdict("add", null, 1, Status.FAIL));
                    })
                    .runId();
            assertThat(outcomes(pipeline)).containsExactly(judged + " failed 1");
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> Spool.list(pipeline.folder().spools()), List::isEmpty);

            OpenRun run = pipeline.publisher().open(new RunInfo(), new RunInfo());
            run.emit(Payloads.verdict("add", null, 1, Status.PASS));
            run.finish(Ending.COMPLETED);
            drained = run.id();
        }
        try (Database archive = Database.open(data.resolve("archive"))) {
            assertThat(outcomes(archive)).hasSize(2).contains(drained + " passed 1");
        }
    }

    @Test
    void runCountsAsLostOnlyOnceEveryStageHasPassedIt() {
        PipelineSettings unjudging = new PipelineSettings(
                DataFolder.at(data),
                Optional.empty(),
                Set.of(Role.ARCHIVER),
                PipelineSettings.DEFAULT_LOST_AFTER,
                NotifyConfig.NONE);
        Instant sentAt;
        try (Pipeline slow = Pipeline.start(unjudging)) {
            send(slow, "whole", 0, new RunStarted(new RunInfo()));
            send(slow, "whole", 1, new RunFinished(Ending.COMPLETED));
            send(slow, "headless", 1, new RunFinished(Ending.COMPLETED));
            sentAt = Instant.now();
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> slow.archive().counters().records() == 3);
            Instant archivedAt = Instant.now();
            await().atMost(TestPipeline.PATIENCE).until(() -> {
                assertThat(slow.hasLost("whole", 1, Duration.ofHours(1))).isFalse();
                return Instant.now().isAfter(archivedAt.plusMillis(1500));
            });
        }
        try (Pipeline pipeline = TestPipeline.start(data);
                WebRole web = WebRole.start(pipeline, WebSettings.loopback(0))) {
            ServerDestination server = new ServerDestination(web.url(), null);
            await().atMost(TestPipeline.PATIENCE).until(() -> {
                Duration waited = Duration.between(sentAt, Instant.now());
                assertThat(server.hasLost("whole", 1, waited)).isFalse();
                return server.hasLost("headless", 1, waited);
            });
            assertThat(server.isSafe("whole", 1)).isTrue();
            // The sweep that has passed began before it, and no later one can pass an open run.
            send(pipeline, "just-sent", 0, new RunStarted(new RunInfo()));
            assertThat(server.hasLost("just-sent", 1, Duration.ZERO)).isFalse();
            assertThat(pipeline.scrape()).contains("clpulse_spools_resends_total 0", "clpulse_spools_elsewhere 0");
        }
    }

    private static void send(Pipeline pipeline, String runId, long seq, Object payload) {
        new KafkaDestination(pipeline::kafka)
                .send(runId, List.of(Codec.events().encode(new Event(runId, seq, Instant.now(), payload))))
                .join();
    }

    private static List<String> outcomes(Pipeline pipeline) {
        return outcomes(pipeline.database());
    }

    private static List<String> outcomes(Database archive) {
        return archive.list(
                Sql.of(
                        "SELECT concat_ws(' ', run_id, outcome, count(*)) AS line FROM runs JOIN verdicts USING (run_id) GROUP BY run_id, outcome"),
                row -> row.text("line"));
    }
}
