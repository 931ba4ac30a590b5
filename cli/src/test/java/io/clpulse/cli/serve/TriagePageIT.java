package io.clpulse.cli.serve;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.labels;
import static io.clpulse.server.web.Samples.pass;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.web.Samples;
import io.clpulse.server.web.ShardedLab;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The views across lanes, on {@link ShardedLab}. Only the keyboard is used. */
@Tag("long")
class TriagePageIT {
    @RegisterExtension
    static final Site SITE = new Site();

    private static List<String> ids;

    @BeforeAll
    static void start() {
        ids = ShardedLab.publish(SITE.pipeline, "lab");
    }

    @Test
    void theOverviewLeadsToABuildWhoseNewCausesComeFirstWithTheirDevices() {
        Browser browser = SITE.open("/");
        browser.press("lab-r3");

        browser.awaitText("h1", "Build lab-r3");
        browser.awaitText(".gate", "Gate on regressions: failed");
        assertThat(browser.texts("main h2")).containsExactly("New failures", "Excused", "Suites by device");
        assertThat(browser.texts(".aside .badge"))
                .containsExactly("on all 3 devices", "only on 1 of 3 devices", "on all 3 devices");
        assertThat(links(browser)).startsWith("https://git.example/commit/lab-r3", "https://ci.example/job/lab/3");
    }

    @Test
    void aBuildFillsInAsItsShardsReport() {
        List<RunInfo> second = ShardedLab.shards("live", List.of("arc"), 2);
        Samples.publish(
                SITE.pipeline,
                ShardedLab.shards("live", List.of("arc"), 1),
                (run, labels) -> run.emit(pass(labels.getSelection(), 1)));
        SITE.publish(second.get(0), run -> run.emit(pass("--shard 1/2", 1)));
        Browser browser = SITE.open("/build?of=live-r2");
        browser.awaitText(".notice", "Not reported yet: live on arc (shard 2 of 2)");

        OpenRun run = SITE.pipeline.publisher().open(second.get(1), new RunInfo());
        run.emit(fail("--shard 2/2", 1, "wrong sum"));
        browser.awaitText(".group", "wrong sum");
        browser.awaitText(".gate", "waiting");
        run.finish(Ending.COMPLETED);

        browser.awaitText(".gate", "failed");
        browser.awaitText("h2", "New failures");
    }

    @Test
    void aChangeShowsItsBaseTheGatesAnswerAndEachExcuse() {
        RunInfo change = ShardedLab.shards("lab", List.of("arc"), 2).get(1);
        change.setRevision("proposal");
        change.setBase("lab-r2");
        change.setSelection("part 2/2");
        change.setJob(null);
        Browser browser = SITE.open(SITE.publish(change, run -> ShardedLab.events(run, change)));
        browser.press("Its build");

        browser.awaitText("h1", "Change proposal");
        browser.awaitText(".gate", "passed");
        browser.awaitText(".gate", "1 failure excused");
        browser.awaitText(".judgement", "known");
        assertThat(links(browser)).contains("https://git.example/compare/lab-r2...proposal");
    }

    @Test
    void theSearchLeadsToATestAndOnToItsKernel() {
        Browser browser = SITE.open("/alerts");
        browser.awaitLoaded();
        browser.typeWhereFocused("/");
        browser.typeWhereFocused(" add \n");
        browser.press("add");

        browser.awaitCount(".matrix .cell.bad", 3);
        browser.awaitText(".bounded", "arc, mali, radeon");
        browser.awaitText("tbody tr", "1 of 3");
        browser.awaitText(".legend", "radeon 3 ms");
        browser.press("scale");

        browser.awaitText("h2", "Findings against it");
        browser.awaitText(".evidence pre", "warning: unused variable");
        browser.awaitText(".evidence pre mark", "scale");
        browser.awaitCount(".chart canvas", 1);
        assertThat(browser.texts("main img, main b")).isEmpty();
    }

    @Test
    void anEntryTakesAnOwnerAndKeepsItsNotesInAllItsLanes() {
        Browser browser = SITE.open("/alerts?suite=lab");
        browser.awaitCount(".list > li", 2);
        browser.type(By.partialLinkText("add started failing"), Keys.ENTER);
        browser.type(By.name("owner"), "compiler team");
        browser.type(By.name("bug"), "https://bugs.example/7");
        browser.type(By.name("note"), "bisecting\n");
        browser.awaitText(".history", "Given to compiler team");
        browser.press("Mute");
        browser.awaitText("h1", "muted");
        browser.press("Reopen");
        browser.awaitCount(".history li", 3);

        browser.press("lab on mali");
        browser.awaitText("h2", "Affected tests on mali");
        browser.awaitText("dd", "bisecting");
        assertThat(links(browser)).contains("https://bugs.example/7");
        browser.press("Its build");
        browser.awaitText(".aside", "with compiler team");
    }

    @Test
    void aRunIsRelabelledAndRemovedOnlyAfterAConfirmation() {
        String run = SITE.publish(labels("mistake", 7), events -> events.emit(pass("t", 1)));
        Browser browser = SITE.open(run);
        browser.press("Relabel");
        browser.type(By.cssSelector("dialog [name=position]"), Keys.END + "1\n");
        browser.awaitText("dialog", "7 → 71");
        assertThat(browser.barriers()).isEmpty();
        browser.press("Relabel the run");
        browser.awaitText(".inline-facts dd", "71");

        browser.press("Remove");
        browser.press("Cancel");
        browser.awaitCount("dialog", 0);
        browser.press("Remove");
        browser.press("Remove the run");
        browser.awaitText("h1", "Runs");
        SITE.open(run).awaitText("main", "has been removed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/build?of=lab-r3",
                "/test?test=add",
                "/kernel?name=scale",
                "/search?search=a",
                "/alerts",
                "ALERT",
                "RUN",
                "/ingest"
            })
    void aViewHasNoBarrierInEitherThemeAndFitsAPhone(String view) {
        Browser browser = SITE.open(view.replace("RUN", "/runs/" + ids.get(0)).replace("ALERT", "/alerts?suite=lab"));
        if (view.equals("ALERT")) {
            browser.type(By.partialLinkText("add started failing"), Keys.ENTER);
        }
        browser.awaitLoaded();
        browser.run("for (const details of document.querySelectorAll('.group, .runs')) details.open = true");
        browser.run("document.documentElement.dataset.theme = 'light'");
        assertThat(browser.barriers()).isEmpty();

        browser.setWidth(400);
        browser.run("document.documentElement.dataset.theme = 'dark'");
        browser.awaitScript("document.documentElement.scrollWidth <= 400", true);
        assertThat(browser.barriers()).isEmpty();
    }

    private static List<String> links(Browser browser) {
        return ((List<?>) browser.run("return [...document.querySelectorAll('a.outside')].map((link) => link.href)"))
                .stream().map(String::valueOf).toList();
    }
}
