package io.clpulse.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Labels and events for the web role's tests. */
public final class Samples {
    private Samples() {}

    public static RunInfo labels(String suite, long position) {
        RunInfo labels = new RunInfo();
        labels.setSuite(suite);
        labels.setDevice("gpu");
        labels.setPosition(position);
        labels.setRevision("r" + position);
        return labels;
    }

    public static Verdict pass(String test, int iteration) {
        return Payloads.verdict(test, null, iteration, Status.PASS);
    }

    public static Verdict fail(String test, int iteration, String message) {
        Verdict verdict = Payloads.verdict(test, null, iteration, Status.FAIL);
        verdict.setMessage(message);
        return verdict;
    }

    /** Its stamps are beyond what a double holds exactly, as a real device's are. */
    public static Launch launch(String test, int iteration, String kernel, long runningNs) {
        long queuedNs = 1_800_000_000_000_000_001L;
        Launch launch = Payloads.launch(test, null, iteration, Payloads.KERNEL_COMMAND);
        launch.setKernel(kernel);
        launch.setGlobalSize("1024");
        launch.setQueuedNs(queuedNs);
        launch.setSubmitNs(queuedNs + 3);
        launch.setStartNs(queuedNs + 10);
        launch.setEndNs(queuedNs + 10 + runningNs);
        return launch;
    }

    public static LogChunk log(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new LogChunk(ByteBuffer.wrap(bytes.toByteArray()));
    }

    public static RunInfo labels(String suite, String device, long position) {
        RunInfo labels = labels(suite, position);
        labels.setDevice(device);
        return labels;
    }

    /** Publishes a completed run for each of the labels, and waits until all are judged and archived. Returns their ids. */
    public static List<String> publish(Pipeline pipeline, List<RunInfo> runs, BiConsumer<RunSink, RunInfo> events) {
        List<OpenRun> published = new ArrayList<>();
        for (RunInfo labels : runs) {
            OpenRun run = pipeline.publisher().open(labels, new RunInfo());
            events.accept(run, labels);
            run.finish(Ending.COMPLETED);
            pipeline.acknowledged(run.id())
                    .copy()
                    .orTimeout(TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
            published.add(run);
        }
        published.forEach(run -> pipeline.judged(run.id(), run.lastSeq())
                .orTimeout(TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join());
        return published.stream().map(OpenRun::id).toList();
    }

    /** Publishes a run for each position from 1, and waits until all are judged and archived. Returns their ids. */
    public static List<String> history(Pipeline pipeline, String suite, int runs, ObjIntConsumer<RunSink> events) {
        return publish(
                pipeline,
                IntStream.rangeClosed(1, runs)
                        .mapToObj(position -> labels(suite, position))
                        .toList(),
                (run, labels) -> events.accept(run, labels.getPosition().intValue()));
    }
}
