package io.clpulse.server.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.server.TestPipeline;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.nio.file.Path;
import java.util.List;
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
