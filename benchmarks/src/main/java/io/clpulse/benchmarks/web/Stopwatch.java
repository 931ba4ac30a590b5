package io.clpulse.benchmarks.web;

import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Times the views of a page in headless Chromium. */
public final class Stopwatch implements AutoCloseable {
    private static final String AWAIT_DRAWN = """
            const [selectors, done] = arguments;
            const look = () => selectors.every((selector) => document.querySelector(selector))
                ? requestAnimationFrame(() => done(Math.round(performance.now())))
                : setTimeout(look, 10);
            look();
            """;

    private final ChromeDriver browser = startBrowser();

    /** From asking for the address until each selector finds something that is drawn. */
    public long millisecondsUntil(String url, List<String> selectors) {
        browser.get("about:blank");
        browser.get(url);
        return (Long) Objects.requireNonNull(browser.executeAsyncScript(AWAIT_DRAWN, selectors));
    }

    @Override
    public void close() {
        browser.quit();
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
