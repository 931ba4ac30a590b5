package io.clpulse.cli.serve;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.launch;
import static io.clpulse.server.web.Samples.pass;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.Launcher;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.web.SampleEvidence;
import io.clpulse.server.web.Samples;
import io.clpulse.server.web.WebRole;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** In the lane "blas", gemm doubles its time at position 9, and the last run breaks one test and flakes in "scan". */
class PageIT {
    private static final int RUNS = 16;
    private static final String MARKUP = "<img src=x onerror=document.title=1>";

    @RegisterExtension
    static final Site SITE = new Site();

    private static Browser browser;
    private static String lastRun;

    @BeforeAll
    static void start() {
        browser = SITE.open("/");
        browser.awaitText(".empty", "clpulse run --server " + SITE.web.url());
        lastRun = "/runs/"
                + Samples.history(SITE.pipeline, "blas", RUNS, PageIT::blas).get(RUNS - 1);
    }

    private static void blas(RunSink run, int position) {
        RunInfo setup = new RunInfo();
        setup.setProperties(Map.of("extensions", position < 9 ? "cl_khr_fp16" : "cl_khr_fp64"));
        run.describe(setup);
        for (int iteration = 1; iteration <= 4; iteration++) {
            run.emit(launch("gemm", iteration, "sgemm", (position < 9 ? 1_000_000 : 2_000_000) + position % 3 * 1000));
            run.emit(pass("gemm", iteration));
            run.emit(position == RUNS ? fail(MARKUP, iteration, MARKUP) : pass(MARKUP, iteration));
            run.emit(launch("scan", iteration, "prefix_sum", 700));
            run.emit(position == RUNS && iteration == 3 ? fail("scan", 3, "raced") : pass("scan", iteration));
        }
        if (position == RUNS) {
            SampleEvidence.give(run, MARKUP);
        }
        run.emit(Samples.log("\033[31mred\033[0m " + MARKUP));
    }

    @Test
    void verdictsAppearDuringARealRun() {
        SITE.open("/");
        try (Launcher.Running run = SITE.clpulse.start("run", "smoke", "--repeat", 100_000)) {
            browser.awaitText(".list li", "left");
            browser.type(By.cssSelector(".list li a[href^='/runs/'].strong"), Keys.ENTER);
            browser.awaitText("h1", "running");
            browser.awaitText("tbody .badge", "pass");
            List<String> first = browser.texts("tbody tr");
            Browser.patiently()
                    .until(() -> browser.texts("tbody tr"), rows -> !rows.isEmpty() && !first.contains(rows.get(0)));
            assertThat(run.process().isAlive()).isTrue();

            run.signal("INT");
            browser.awaitText("h1", "incomplete");
            browser.awaitText(".notice", "stopped early");
        }
    }

    @Test
    void aFlakyTestOpensAtItsFailureWithItsLaunches() {
        SITE.open("/");
        browser.press("Flaky");
        browser.press("scan");
        browser.awaitText("h1", "flaky");
        browser.awaitText("h2", "Iteration 3");
        browser.awaitText("pre", "raced");
        browser.awaitText("main", "Failed in 1 of 16 runs");
        browser.awaitText("tbody tr", "prefix_sum");
        browser.awaitCount(".chart canvas", 1);
    }

    @Test
    void anAlertLeadsToTheGuiltyKernelItsSourceAndItsReproducer() {
        SITE.open("/alerts?suite=blas&kind=new_failure");
        browser.type(By.cssSelector(".list a.strong"), Keys.ENTER);
        browser.awaitText(".evidence pre mark", "scale");
        browser.awaitText(".evidence pre", SampleEvidence.LOG);

        browser.type(By.cssSelector(".evidence a[href*='/test?']"), Keys.ENTER);

        browser.awaitText("h2", "Programs");
        browser.awaitText(".evidence pre", "expected 1.5, got 3");
        browser.awaitText(".evidence pre", MARKUP);
        browser.awaitText(".evidence pre", "wait_for_device");
        browser.awaitText(".missing", "only with --send-evidence");
        browser.awaitText("tbody tr", "CL_INVALID_BUFFER_SIZE");
        assertThat(browser.texts("main img, main b")).isEmpty();
        assertThat(browser.run("""
                return fetch(document.querySelector("a[download]").href)
                  .then((answer) => answer.blob()).then((file) => `${file.type} ${file.size}`);
                """)).isEqualTo("application/zip " + SampleEvidence.reproducer().length);
    }

    @Test
    void anAlertIsAcknowledgedWithANote() {
        SITE.open("/alerts?suite=blas&kind=new_failure");
        browser.type(By.cssSelector(".list a.strong"), Keys.ENTER);
        browser.type(By.cssSelector("input[aria-label=Note]"), "bisecting");
        browser.press("Acknowledge");
        browser.awaitText("h1", "acknowledged");
        assertThat(SITE.pipeline
                        .database()
                        .query(Sql.of("select state, note from alerts where kind = 'new_failure'"))
                        .rows())
                .containsExactly(List.of("acknowledged", "bisecting"));
    }

    @Test
    void aRunShowsItsCausesAndKeepsItsSearchInTheAddress() {
        SITE.open(lastRun);
        browser.awaitCount(".group", 2);
        assertThat(browser.texts(".group > summary .badge")).containsExactly("new", "fail", "new", "fail");
        browser.awaitCount("input[type=search]", 1);
        browser.typeWhereFocused("/");
        browser.typeWhereFocused("gem");
        browser.awaitCount(".filters + .region tbody tr", 1);

        browser.open(browser.url());
        browser.awaitText(".filters + .region tbody tr", "gemm");
        browser.awaitCount(".filters + .region tbody tr", 1);
        browser.press("Iterations");
        browser.awaitCount(".grid-row .cell.bad", 5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/iterations", "/log", "/test?test=%3Cimg%20src%3Dx%20onerror%3Ddocument.title%3D1%3E"})
    void namesAndOutputStayText(String view) {
        SITE.open(lastRun + view);
        browser.awaitText("main", MARKUP);
        assertThat(browser.texts("main img")).isEmpty();
    }

    @Test
    void aStepInATrendLeadsToItsDiff() {
        SITE.open("/trends?suite=blas");
        browser.awaitText(".panel", "at r9");
        browser.awaitCount(".panel canvas", 2);
        browser.type(By.cssSelector(".panel a[href^='/diff']"), Keys.ENTER);
        browser.awaitText("h2", "Slower");
        browser.awaitText("tbody tr", "sgemm");
        browser.awaitText("main", "cl_khr_fp64");
    }

    @Test
    void aDroppedLogBecomesARun() {
        SITE.open("/runs");
        browser.awaitText("#connection", "Live");
        browser.drop(Map.of("dropped.log", Site.LOG, "shopping.txt", "milk, eggs"));

        browser.awaitText("tbody tr", "none that clpulse knows");
        browser.press("dropped.log");
        browser.awaitText("tbody tr", "Dropped.Test");
    }

    @Test
    void aZipIsListedUnderItsExpectationsAndStoredOnceWithoutWebCrypto(@TempDir Path folder) throws IOException {
        Path logs = folder.resolve("logs.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(logs))) {
            zip.putNextEntry(new ZipEntry("zipped.log"));
            zip.write(Site.LOG.replace("Dropped", "Zipped").getBytes(StandardCharsets.UTF_8));
            zip.putNextEntry(new ZipEntry("notes.txt"));
            zip.write("milk, eggs".getBytes(StandardCharsets.UTF_8));
        }
        Path flakes = Files.writeString(folder.resolve("flakes.txt"), "Zipped\n");
        Path broken = Files.writeString(folder.resolve("broken.txt"), "(\n");
        SITE.open("/ingest");
        browser.awaitText("h2", "Expectation files");
        browser.run("delete Crypto.prototype.subtle");
        browser.attach("[name=flakes]", flakes);
        browser.attach(".drop-zone input", logs);
        browser.awaitText("tbody tr", "logs.zip!/zipped.log");
        browser.awaitText("tbody tr", "logs.zip!/notes.txt");
        assertThat(browser.texts("tbody tr")).noneMatch(row -> row.contains("Stored before"));

        browser.attach(".drop-zone input", logs);
        browser.awaitText("tbody tr", "Stored before");

        browser.attach("[name=skips]", broken);
        browser.attach(".drop-zone input", logs);
        browser.awaitText("tbody tr", "broken.txt:1");
    }

    @Test
    void theTimeLeftIgnoresTheDateInAnOldLog() {
        SITE.open("/runs");
        Object text = browser.run("""
                return import("/assets/parts/results.js").then(({ progressText }) => progressText({
                  run_id: "00000000-2710-7000-8000-000000000000", started_at: "1960-01-01T00:00:00Z",
                  last_event_at: "1970-01-01T00:00:20Z", planned_tests: 4, test_counts: { pass: 1 } }));
                """);
        assertThat(text).asString().startsWith("1 of 4, about 30");
    }

    @Test
    void theReadTokenShowsAlertsButOffersNoAction() {
        try (WebRole guarded = SITE.guarded()) {
            browser.open(guarded.url() + "/alerts");
            browser.type(By.cssSelector("input[type=password]"), "read-0123456789abcdef\n");
            browser.awaitText(".list li", "blas on gpu");
            browser.awaitText("#connection", "Live");
            assertThat(browser.texts("main button")).isEmpty();
        }
        browser.awaitText("#connection", "Offline");
    }
}
