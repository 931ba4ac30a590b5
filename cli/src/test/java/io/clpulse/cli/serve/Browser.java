package io.clpulse.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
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
import org.openqa.selenium.interactions.Actions;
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
        options.setAcceptInsecureCerts(true);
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
        type(By.xpath("(//a | //button | //summary)[normalize-space() = '%s']".formatted(text)), Keys.ENTER);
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

    void click(String text) {
        driver.findElement(By.xpath("//button[normalize-space() = '%s']".formatted(text)))
                .click();
    }

    /** Clicks wherever the last click was. */
    void clickAgain() {
        new Actions(driver).click().perform();
    }

    void back() {
        driver.navigate().back();
    }

    void awaitScript(String expression, Object expected) {
        patiently()
                .untilAsserted(() -> assertThat(run("return " + expression))
                        .as("%s in %s", expression, texts("main"))
                        .isEqualTo(expected));
    }

    void awaitLoaded() {
        awaitScript(
                "document.querySelectorAll('main h1').length + document.querySelectorAll('main [aria-busy], .loading').length",
                1L);
    }

    /** Drops files of these names and contents on the page. */
    void drop(Map<String, String> files) {
        run("""
                const dataTransfer = new DataTransfer();
                for (const [name, text] of Object.entries(arguments[0])) dataTransfer.items.add(new File([text], name));
                document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
                """, files);
    }

    void setWidth(int pixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Fails the requests whose addresses fit these patterns, as a broken network would, and no others. */
    void block(String... patterns) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of(patterns)));
    }

    /** What axe-core's rules find on the page, a line for each element. */
    List<String> barriers() {
        if (run("return window.axe ? 1 : null") == null) {
            try (InputStream axe = Browser.class.getResourceAsStream("/axe.min.js")) {
                run(new String(axe.readAllBytes(), UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        Object found = run("""
                return axe.run({ resultTypes: ["violations"] }).then(({ violations }) =>
                  violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)));
                """);
        return ((List<?>) found).stream().map(String::valueOf).toList();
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
