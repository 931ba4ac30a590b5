package io.clpulse.benchmarks.web;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The time from asking Chromium for a large run's address until its header, failure groups and tests are drawn. */
final class Opening {

    private static final int OPENINGS = 6;
    private static final String AWAIT_DRAWN = """
            const done = arguments[0];
            const look = () => document.querySelector(".group") && document.querySelector(".filters + .region tbody tr")
                ? requestAnimationFrame(() => done(Math.round(performance.now())))
                : setTimeout(look, 10);
            look();
            """;

    private final Server server;
    private final int verdicts;

    Opening(Server server, int verdicts) {
        this.server = server;
        this.verdicts = verdicts;
    }

    void measure() throws IOException, InterruptedException {
        publish(1);
        String runId = publish(2);
        ChromeDriver browser = startBrowser();
        try {
            List<Object> timesMs = new ArrayList<>();
            for (int opening = 0; opening < OPENINGS; opening++) {
                browser.get("about:blank");
                browser.get(server.url() + "/runs/" + runId);
                timesMs.add(browser.executeAsyncScript(AWAIT_DRAWN));
            }
            System.out.printf(
                    "A run of %,d verdicts opens in %s ms at first, then in %s%n",
                    verdicts, timesMs.get(0), timesMs.subList(1, OPENINGS));
        } finally {
            browser.quit();
        }
    }

    private String publish(int position) throws IOException, InterruptedException {
        OpenRun run = server.open(position);
        IntStream.range(0, verdicts).mapToObj(Server::verdict).forEach(run::emit);
        run.finish(Ending.COMPLETED);
        server.awaitSettled(run.id());
        return run.id();
    }

    private static ChromeDriver startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-quic");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on PATH"));
    }
}
