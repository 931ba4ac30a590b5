package io.clpulse.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Tag("long")
@Isolated("Other load would blur the planted slow-down")
class WholeDemoIT {
    @TempDir
    Path folder;

    @Test
    void thePipelineFindsTheFourPlantedFaultsAndThePageOpensOnThem() throws IOException, InterruptedException {
        Path browser =
                Files.writeString(folder.resolve("browser"), "#!/bin/sh\necho \"$1\" >page.new && mv page.new page\n");
        assertThat(browser.toFile().setExecutable(true)).isTrue();
        Launcher clpulse = Launcher.in(folder).with("BROWSER", browser.toString());

        try (Launcher.Running demo = clpulse.start("demo")) {
            await().atMost(Launcher.PATIENCE.multipliedBy(2))
                    .until(() -> Files.exists(folder.resolve("page"))
                            || !demo.process().isAlive());
            assertThat(folder.resolve("page")).as(demo.err()).exists();
            URI page = URI.create(Files.readString(folder.resolve("page")).strip());
            assertThat(page).hasPath("/alerts");
            assertThat(HttpClient.newHttpClient()
                            .send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(200);
            demo.signal("INT");
            assertThat(demo.finish().status()).isZero();
        }

        assertThat(clpulse.data().toFile().list()).containsExactly("demo");
        assertThat(clpulse.with("CLPULSE_DATA", clpulse.data().resolve("demo").toString())
                        .sql("SELECT DISTINCT suite, kind, test FROM alerts WHERE state = 'open'"))
                .contains(
                        Map.of("suite", "demo", "kind", "new_flake", "test", "histogram"),
                        Map.of("suite", "demo", "kind", "slowdown", "test", "blur"),
                        Map.of("suite", "demo", "kind", "new_failure", "test", "transpose"),
                        Map.of("suite", "demo", "kind", "fallback", "test", "threshold"));
        assertThat(
                        clpulse.with(
                                        "CLPULSE_DATA",
                                        clpulse.data().resolve("demo").toString())
                                .sql(
                                        "SELECT DISTINCT finding, kernel FROM alerts WHERE test = 'transpose' AND kind = 'new_failure'"))
                .containsExactly(Map.of("finding", "api_error", "kernel", "transpose"));
        try (Stream<Path> files = Files.walk(clpulse.data().resolve("demo/reproducers"))) {
            assertThat(files).anyMatch(file -> file.endsWith("repro.c"));
        }
    }
}
