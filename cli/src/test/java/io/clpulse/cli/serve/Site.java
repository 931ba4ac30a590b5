package io.clpulse.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.Launcher;
import io.clpulse.processors.links.LinkTemplates;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import io.clpulse.server.web.guard.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A pipeline with its page in a browser, for one test class. A test fails if the page's scripts complained. */
final class Site implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    static final String LOG = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Dropped.Test
            [       OK ] Dropped.Test (3 ms)
            [==========] 1 test from 1 test suite ran. (3 ms total)
            [  PASSED  ] 1 test.
            """;
    static final String READ_TOKEN = "read-0123456789abcdef";
    static final String WRITE_TOKEN = "write-0123456789abcdef";

    private static final LinkTemplates LINKS = new LinkTemplates(
            "https://git.example/commit/{revision}",
            "https://git.example/compare/{from}...{to}",
            "https://ci.example/job/{job}");

    Launcher clpulse;
    Pipeline pipeline;
    WebRole web;
    Browser browser;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        browser = new Browser();
        clpulse = Launcher.in(Files.createTempDirectory("clpulse-site"));
        pipeline = TestPipeline.start(clpulse.data());
        web = WebRole.start(pipeline, WebSettings.loopback(0).with(LINKS));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        browser.block();
        browser.setWidth(1280);
        assertThat(browser.complaints()).isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        browser.close();
        web.close();
        pipeline.close();
        try (Stream<Path> files = Files.walk(clpulse.folder())) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
    }

    Browser open(String view) {
        browser.open(web.url() + view);
        return browser;
    }

    /** Publishes a run and waits until it is judged. Returns the address of its view. */
    String publish(RunInfo labels, Consumer<RunSink> events) {
        return "/runs/" + TestPipeline.run(pipeline, labels, events).runId();
    }

    /** Another server on the same pipeline, which asks for tokens. */
    WebRole guarded() {
        return guarded(Set.of(), Optional.empty());
    }

    WebRole guarded(Set<String> allowedHosts, Optional<WebSettings.Tls> tls) {
        return WebRole.start(
                pipeline,
                new WebSettings(
                        InetAddress.getLoopbackAddress(), 0, new Tokens(READ_TOKEN, WRITE_TOKEN), allowedHosts, tls));
    }
}
