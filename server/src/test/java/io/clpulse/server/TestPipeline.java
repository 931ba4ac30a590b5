package io.clpulse.server;

import static org.awaitility.Awaitility.await;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A whole pipeline on the embedded broker, inside the test's process. */
public final class TestPipeline {
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    public record Judged(String runId, Receipt receipt) {}

    private TestPipeline() {}

    public static Pipeline start(Path dataFolder) {
        return start(dataFolder, NotifyConfig.NONE);
    }

    public static Pipeline start(Path dataFolder, NotifyConfig notifications) {
        return start(PipelineSettings.whole(DataFolder.at(dataFolder), Optional.empty(), notifications));
    }

    public static Pipeline start(PipelineSettings settings) {
        Pipeline pipeline = Pipeline.start(settings);
        await().atMost(PATIENCE).until(pipeline::notReady, Optional::isEmpty);
        return pipeline;
    }

    /** Publishes a completed run, and waits until it is judged and archived. */
    public static Judged run(Pipeline pipeline, RunInfo labels, Consumer<RunSink> events) {
        OpenRun run = pipeline.publisher().open(labels, new RunInfo());
        events.accept(run);
        run.finish(Ending.COMPLETED);
        return new Judged(
                run.id(),
                pipeline.judged(run.id(), run.lastSeq())
                        .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                        .join());
    }
}
