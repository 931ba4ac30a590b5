package io.clpulse.cli.serve;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.labels;
import static io.clpulse.server.web.Samples.launch;
import static io.clpulse.server.web.Samples.pass;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.web.Samples;
import io.clpulse.server.web.ShardedLab;
import io.clpulse.server.web.WebRole;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** What the lists, the diff, the alerts and the uploads must get right, also when the server does not answer. */
@Tag("long")
class LabPageIT {
    private static final String HASH = "0123456789abcdef0123456789abcdef01234567";

    @RegisterExtension
    static final Site SITE = new Site();

    private static String hashed;

    @BeforeAll
    static void start() {
        ShardedLab.publish(SITE.pipeline, "lab");
        RunInfo first = labels("solo", 98_765);
        first.setRevision(HASH);
        hashed = SITE.publish(first, run -> solo(run, 1_000_000, false));
        SITE.publish(labels("solo", 98_766), run -> solo(run, 1_150_000, false));
        SITE.publish(labels("solo", 98_767), run -> solo(run, 1_150_000, true));
    }

    private static void solo(RunSink run, long timeNs, boolean grown) {
        run.emit(launch("t", 1, "blur", timeNs));
        run.emit(pass("t", 1));
        IntStream.range(0, grown ? 130 : 0).forEach(test -> run.emit(pass("added" + test, 1)));
    }

    @Test
    void runsAndDiffsAreFoundByWhatThePageShowsOfThem() {
        String shortId = "run%20" + hashed.substring(hashed.length() - 8);
        for (String words : List.of("%20" + HASH + "%20", "%2398765", shortId)) {
            SITE.open("/runs?search=" + words + "%20solo").awaitCount("tbody tr", 1);
            SITE.open("/diff?after=r98766&before=" + words).awaitText("dd", "0123456789ab");
        }
        SITE.open("/diff?after=r98766&before=revision:0123456").awaitText("dd", "0123456789ab");
        SITE.browser.awaitCount("option[value='device:mali']", 1);
    }

    @Test
    void aTrendIsFoundByItsTitleAndItsFiltersGoOnToTheFlakyTests() {
        Browser browser = SITE.open("/trends?suite=solo&search=blur%201024");
        browser.awaitText(".panel h2", "blur 1024");
        browser.press("All flaky tests");

        browser.awaitScript("document.querySelector('select[name=suite]').value", "solo");
    }

    @Test
    void aDiffSaysItsThresholdAndWhatItsFilterHidesAndPagesOneKind() {
        SITE.open("/diff?after=r98766").awaitText(".empty", "or by 20%");

        Browser browser = SITE.open("/diff?after=r98767&kind=slower");
        browser.awaitText(".empty", "No difference of this kind");
        browser.press("Show all kinds");
        browser.press("All 130");
        browser.press("Next");
        browser.awaitText(".pager", "101 to 130 of 130");
    }

    @Test
    void aLaneThatHasNotRunIsNotMissingItsTestsAndEveryRunOfASideCanBeListed() {
        Samples.publish(SITE.pipeline, ShardedLab.shards("lab", List.of("arc"), 4), ShardedLab::events);

        Browser browser = SITE.open("/diff?before=lab-r3&after=lab-r4");

        browser.awaitText(".facts > div", "Not run yet");
        browser.awaitText(".empty", "No differences in the lanes that ran");
        browser.press("and 2 more");
        browser.awaitText("details[open]", "lab on radeon");
    }

    @Test
    void aSecondClickOnMuteMutesNothingElseAndTheFirstCanBeUndone() {
        Browser browser = SITE.open("/alerts?suite=lab&state=open");
        browser.awaitCount(".list > li", 2);
        List<String> titles = browser.texts(".list a.strong");

        browser.click("Mute");
        browser.awaitText(".list > li:first-child", "muted");
        browser.clickAgain();
        browser.press("Reopen");

        browser.awaitCount(".list .seen", 2);
        browser.awaitScript("document.querySelector('.list').innerText.includes('muted')", false);
        assertThat(browser.texts(".list a.strong")).isEqualTo(titles);
        assertThat(SITE.pipeline
                        .database()
                        .query(Sql.of("select distinct commit_number from alert_actions where action = 'mute'"))
                        .rows())
                .hasSize(1);
    }

    @Test
    void anAlertLeadsEachTestToItsShardCountsOnlyWhatStillFailsAndSaysWhereItEnded() {
        BiFunction<Integer, Set<String>, List<String>> build = (position, failing) ->
                Samples.publish(SITE.pipeline, ShardedLab.shards("two", List.of("gpu"), position), (run, labels) -> {
                    String test = labels.getSelection().contains("1/2") ? "first" : "second";
                    run.emit(failing.contains(test) ? fail(test, 1, "alike") : pass(test, 1));
                    run.emit(pass(test + " passes", 1));
                });
        assertThat(build.apply(1, Set.of())).hasSize(2);
        String second = build.apply(2, Set.of("first", "second")).get(1);
        Browser browser = SITE.open("/alerts?suite=two");
        browser.type(By.partialLinkText("2 tests started failing"), Keys.ENTER);
        browser.press("second");
        browser.awaitText("h1", "second");
        assertThat(browser.url()).contains(second);
        browser.back();

        assertThat(build.apply(3, Set.of("second"))).hasSize(2);
        browser.awaitText("h1", "second started failing");
        assertThat(build.apply(4, Set.of())).hasSize(2);
        browser.awaitText("dd", "resolved just now at two-r4");
    }

    @Test
    void aReceiverThatTakesNothingShows() throws IOException {
        SITE.pipeline
                .archive()
                .site()
                .put(
                        Archive.DELIVERIES + "/chat.fault",
                        "%1$s %1$s 2 it answered HTTP 500"
                                .formatted(Instant.now())
                                .getBytes(UTF_8));

        SITE.open("/alerts").awaitText(".problem", "chat takes no alerts: it answered HTTP 500. 2 messages wait");
    }

    @Test
    void aLogWithFailuresIsStoredAndLabelsApplyOnlyOnceSeenAndValid() {
        Browser browser = SITE.open("/ingest");
        browser.type(By.name("position"), "41-2");
        browser.awaitText(".problem", "A position is a whole number");
        browser.type(By.name("position"), Keys.chord(Keys.CONTROL, "a") + "41");
        browser.press("Runs");

        browser.drop(Map.of("red.log", "[ RUN      ] A.b\na.cpp:1: Failure\n[  FAILED  ] A.b (1 ms)\n"));
        browser.awaitText("main", "1 file waits");
        assertThat(browser.run("return !dispatchEvent(new Event('beforeunload', { cancelable: true }))"))
                .isEqualTo(true);
        browser.press("Send with them");

        browser.awaitText("tbody tr", "stored");
        assertThat(browser.texts("tbody tr").get(0)).contains("gtest", "1 fail").doesNotContain("failed");
        browser.press("red.log");
        browser.awaitText(".inline-facts dd", "41");
    }

    @Test
    void filesThatAReloadCutOffAreNamed() {
        Browser browser = SITE.open("/ingest");
        browser.type(By.name("position"), "x");
        browser.drop(Map.of("waiting.log", Site.LOG));
        browser.awaitText("main", "1 file to go");

        SITE.open("/ingest").awaitText("tbody tr", "not sent");
    }

    @Test
    void aResultsFolderOfPiglitIsOneRun(@TempDir Path parent) throws IOException {
        Path tests = Files.createDirectories(
                parent.resolve("nightly-" + "n".repeat(100)).resolve("tests"));
        Files.writeString(
                tests.resolveSibling("metadata.json"),
                "{\"name\": \"cl\", \"results_version\": 10, \"options\": {\"profile\": [\"cl\"]}}");
        for (int test = 0; test < 2; test++) {
            Files.writeString(
                    tests.resolve(test + ".json"),
                    "{\"api@t%d\": {\"__type__\": \"TestResult\", \"result\": \"pass\"}}".formatted(test));
        }
        Browser browser = SITE.open("/ingest");
        browser.awaitText("h2", "Labels");

        browser.attach("[webkitdirectory]", tests.getParent());

        browser.awaitText("tbody tr", "2 pass");
        assertThat(browser.texts("tbody tr")).noneMatch(row -> row.contains("1 pass") || row.contains("passed over"));
    }

    @Test
    void whatWasShownStaysAsOldWhileTheServerIsAwayAndAFirstRequestIsTriedAgain() {
        Browser browser = SITE.open("/runs?suite=solo");
        browser.awaitCount("tbody tr", 3);
        browser.block("*/api/*");
        browser.run("document.dispatchEvent(new Event('visibilitychange'))");
        browser.awaitText(".old", "may be old");
        assertThat(browser.texts("tbody tr")).hasSize(3);

        SITE.open("/runs?suite=solo").awaitText("h1", "Waiting for the server");
        browser.block();
        browser.awaitCount("tbody tr", 3);
    }

    @Test
    void aReaderSignsInWithAQuotedTokenIsOfferedNoDropAndHearsOfAFailedSignOut() {
        try (WebRole guarded = SITE.guarded()) {
            Browser browser = SITE.browser;
            browser.open(guarded.url() + "/runs");
            browser.type(By.cssSelector("input[type=password]"), "“" + Site.READ_TOKEN + "”\n");
            browser.awaitText("#connection", "Live");
            assertThat(browser.run("""
                    const dataTransfer = new DataTransfer();
                    dataTransfer.items.add(new File([""], "a.log"));
                    document.body.dispatchEvent(new DragEvent("dragover", { dataTransfer, bubbles: true }));
                    return document.getElementById("drop-cover").hidden;
                    """)).isEqualTo(true);

            browser.block("*/session");
            browser.press("Sign out");
            browser.awaitText("#trouble", "still signed in");
        }
    }
}
