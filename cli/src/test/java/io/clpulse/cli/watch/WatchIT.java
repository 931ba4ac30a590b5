package io.clpulse.cli.watch;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.labels;
import static io.clpulse.server.web.Samples.pass;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import io.clpulse.storage.Sql;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class WatchIT {
    private static Launcher clpulse;
    private static Pipeline pipeline;
    private static WebRole web;

    @BeforeAll
    static void start(@TempDir Path folder) {
        clpulse = Launcher.in(folder);
        pipeline = TestPipeline.start(clpulse.data());
        web = WebRole.start(pipeline, WebSettings.loopback(0));
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    @Test
    void itResumesAcrossARestartAndExitsAsTheRunDid() {
        WebRole first = WebRole.start(pipeline, WebSettings.loopback(0));
        await().atMost(Launcher.PATIENCE).until(first::notReady, Optional::isEmpty);
        OpenRun run = pipeline.publisher().open(labels("watched", 1), new RunInfo());
        run.emit(pass("quiet", 1));
        run.emit(fail("early", 1, "\033[2Jwiped"));
        await().atMost(Launcher.PATIENCE)
                .until(() -> !pipeline.database()
                        .query(Sql.of("from runs where suite = 'watched'"))
                        .rows()
                        .isEmpty());
        try (Launcher.Running watch = clpulse.start("watch", run.id(), "--server", first.url())) {
            await().atMost(Launcher.PATIENCE).until(watch::out, out -> out.contains("early"));
            first.close();
            watch.awaitErr("lost the server");
            run.emit(fail("missed", 2, "while away"));
            run.finish(Ending.COMPLETED);
            try (WebRole unused =
                    WebRole.start(pipeline, WebSettings.loopback(first.url().getPort()))) {
                Launcher.Result result = watch.finish();
                assertThat(result.status()).as(result.err()).isOne();
                assertThat(result.out().lines().filter(line -> !line.startsWith("alert")))
                        .containsExactly(
                                "started         watched",
                                "fail            early: \\u001b[2Jwiped",
                                "fail            missed (iteration 2): while away",
                                "run failed      watched on gpu: 2 fail, 1 pass");
            }
        }
    }

    @Test
    void aRunThatPassedIsReplayedAsJsonLines() {
        String id = TestPipeline.run(pipeline, labels("green", 1), run -> run.emit(pass("only", 1)))
                .runId();
        Launcher.Result result = clpulse.run("watch", id.substring(id.length() - 8), "--json", "--server", web.url());
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines())
                .anyMatch(line -> line.startsWith("{\"event\":\"verdict\"") && line.contains("\"test\":\"only\""))
                .last()
                .asString()
                .contains("\"outcome\":\"passed\"");
    }

    @Test
    void aMistypedRunOrAStoppedServerIsNoPass() {
        Launcher.Result mistyped = clpulse.run("watch", "no such", "--server", web.url());
        assertThat(mistyped.status()).isEqualTo(2);
        assertThat(mistyped.err()).contains("no run has the id");

        WebRole stopped = WebRole.start(pipeline, WebSettings.loopback(0));
        stopped.close();
        Launcher.Result unreachable = clpulse.run("watch", "--server", stopped.url());
        assertThat(unreachable.status()).isEqualTo(3);
        assertThat(unreachable.err()).contains("Start clpulse serve");
    }
}
