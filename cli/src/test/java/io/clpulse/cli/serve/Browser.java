package io.clpulse.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, from PATH. Its waits read the page anew each time, since the page redraws as news arrives. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless", "--window-size=1280,900", "--disable-gpu", "--disable-quic", "--no-first-run")
                .addArguments(
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    void open(String url) {
        driver.get(url);
    }

    String url() {
        return driver.getCurrentUrl();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    List<String> texts(String selector) {
        Object texts = run("return [...document.querySelectorAll(arguments[0])].map(node => node.innerText)", selector);
        return ((List<?>) texts).stream().map(String::valueOf).toList();
    }

    void awaitText(String selector, String text) {
        patiently()
                .untilAsserted(() -> assertThat(texts(selector))
                        .as("%s in %s", selector, texts("main"))
                        .anyMatch(found -> found.contains(text)));
    }

    void awaitCount(String selector, int count) {
        patiently()
                .untilAsserted(() -> assertThat(texts(selector))
                        .as("%s in %s", selector, texts("main"))
                        .hasSize(count));
    }

    /** Presses Enter on the first link or button with this text, as a user without a mouse does. */
    void press(String text) {
        type(By.xpath("(//a | //button)[normalize-space() = '%s']".formatted(text)), Keys.ENTER);
    }

    void type(By target, CharSequence keys) {
        patiently().ignoreExceptionsInstanceOf(WebDriverException.class).until(() -> {
            driver.findElement(target).sendKeys(keys);
            return true;
        });
    }

    void attach(String selector, Path file) {
        driver.findElement(By.cssSelector(selector)).sendKeys(file.toString());
    }

    void typeWhereFocused(CharSequence keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    /** What scripts and the content policy have complained of since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    static ConditionFactory patiently() {
        return await().pollInSameThread().pollDelay(Duration.ZERO).atMost(Launcher.PATIENCE);
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on PATH; scripts/test installs it"));
    }
}
