package io.clpulse.cli.serve;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.labels;
import static io.clpulse.server.web.Samples.launch;
import static io.clpulse.server.web.Samples.pass;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.web.Samples;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** What a run's views must get right, and keep within reach. */
@Tag("long")
class RunPageIT {
    private static final String LIST = ".filters + .region tbody tr";

    @RegisterExtension
    static final Site SITE = new Site();

    private static String large;

    @BeforeAll
    static void start() {
        large = SITE.publish(labels("large-" + "x".repeat(78), 1), run -> {
            for (int test = 0; test < 120; test++) {
                Verdict verdict = fail("many.case" + test, 1, "one cause");
                verdict.setDurationNs(7_000_000L);
                run.emit(verdict);
            }
            run.emit(fail("twice", 1, "first words"));
            run.emit(fail("twice", 2, "quite another text"));
            run.emit(pass("twice", 3));
            IntStream.rangeClosed(1, 1200).forEach(iteration -> run.emit(pass("often", iteration)));
            IntStream.range(0, 100).forEach(index -> run.emit(launch("often", 1, "kernel" + index % 50, 1000 + index)));
            run.emit(launch(null, 1, "setup", 5));
            for (int piece = 0; piece < 6; piece++) {
                run.emit(Samples.log(
                        "piece " + piece + "\n" + "filler\n".repeat(20_000) + (piece == 2 ? "RUN twi" : "")));
                run.emit(Samples.log("ce\n"));
            }
        });
    }

    @Test
    void aTestThatHungBeforeThePageOpenedIsNamedAlsoOnceItsRunIsLost() {
        OpenRun run = open("hung");
        run.emit(new TestStarted("stuck", null, 1));
        run.emit(launch("stuck", 1, "spin", 5));
        Browser browser = SITE.open("/runs");
        browser.press("hung");
        browser.awaitText("tbody tr", "stuck");

        SITE.open("/runs/" + run.id());
        browser.awaitText("tbody tr", "spin");
        browser.awaitText("th", "For");
        run.finish(Ending.LOST);
        browser.awaitText("h2", "Running when it was lost");
        browser.awaitText("tbody tr", "stuck");
    }

    @Test
    void aRepeatedTestsTallyFollowsItsRun() {
        OpenRun run = open("repeating");
        run.emit(fail("racy", 1, "raced"));
        run.emit(pass("racy", 2));
        Browser browser = SITE.open("/runs");
        browser.press("repeating");
        browser.press("racy");
        browser.awaitText("main", "1 of 2 executions failed");

        run.emit(fail("racy", 3, "raced"));
        run.finish(Ending.COMPLETED);

        browser.awaitText("main", "2 of 3 executions failed");
    }

    @Test
    void theSearchBoxKeepsTheFocusWhenItsRunEndsAndANewSuiteReachesTheFilter() {
        Browser browser = SITE.open("/runs");
        browser.awaitText("#connection", "Live");
        OpenRun run = open("newcomer");
        run.emit(pass("abc", 1));
        browser.awaitText("select[name=suite] option", "newcomer");
        browser.press("newcomer");
        browser.awaitText("h2", "Verdicts, newest first");
        browser.typeWhereFocused("/");
        browser.typeWhereFocused("ab");

        run.finish(Ending.COMPLETED);
        browser.awaitScript("[...document.querySelectorAll('h2')].some((title) => title.innerText === 'Tests')", true);
        browser.typeWhereFocused("c");

        browser.awaitScript("document.activeElement.value", "abc");
    }

    @Test
    void aLiveLogStandsStillOnceTheReaderHasScrolledUp() {
        OpenRun run = open("talking");
        run.emit(Samples.log("early\n".repeat(500)));
        Browser browser = SITE.open("/runs");
        browser.press("talking");
        browser.press("Log");
        browser.awaitText(".log", "early");
        browser.run("document.querySelector('.log').scrollTop = 100");

        run.emit(Samples.log("late\n"));
        browser.awaitText(".pager", "Paused");

        assertThat(browser.run("return document.querySelector('.log').scrollTop"))
                .isEqualTo(100L);
        assertThat(browser.texts(".log").get(0)).doesNotContain("late");
        browser.press("To the end");
        browser.awaitText(".log", "late");
        run.finish(Ending.COMPLETED);
    }

    @Test
    void aTestLeadsToItsLinesAndTheLogGoesOnFromThere() {
        Browser browser = SITE.open(large + "/test?test=twice");
        browser.press("In the log");
        browser.awaitText(".log mark.current", "twice");
        browser.press("Later");
        browser.awaitText(".log", "piece 4");

        browser.type(By.cssSelector("input[type=search]"), Keys.chord(Keys.CONTROL, "a") + "absent\n");
        browser.awaitText(".empty", "no such text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"quite another", "  twice ", "words twice"})
    void aTestIsFoundByAnyOfItsMessagesAndWords(String search) {
        Browser browser = SITE.open(large + "?search=" + search.replace(" ", "%20"));

        browser.awaitCount(LIST, 1);
        browser.awaitText(LIST, "twice");
    }

    @Test
    void testsAreToldFromTheirExecutionsAndOneThatOnlyFailedHasADuration() {
        Browser browser = SITE.open(large);

        browser.awaitText(".counts", "122 fail in 121 tests");
        browser.awaitText(".inline-facts > div", "Executions");
        browser.awaitText(LIST, "7 ms");
        assertThat(browser.texts(".heading a")).doesNotContain("Diff with previous");
    }

    @Test
    void everyTestOfACauseCanBeListedAndBackReturnsToThePlace() {
        Browser browser = SITE.open(large);
        browser.type(By.cssSelector(".group > summary"), Keys.ENTER);
        browser.press("All 120 tests");
        browser.type(By.xpath("//details//button[. = 'Next']"), Keys.ENTER);
        browser.awaitText("details .pager", "51 to 100");
        browser.awaitScript("Math.round(document.querySelector('details .region').getBoundingClientRect().top)", 0L);
        Object top = browser.run("return Math.round(scrollY)");
        browser.run("document.querySelector('details .region a').click()");
        browser.awaitText("h1", "many.case");

        browser.back();

        browser.awaitText("details .pager", "51 to 100");
        browser.awaitScript("Math.round(scrollY)", top);
    }

    @Test
    void launchesHaveATotalASearchAnOrderAndAPageOutsideTests() {
        Browser browser = SITE.open(large + "/launches?order=slowest");
        browser.awaitText(".pager", "1 to 40 of 101");
        assertThat(browser.texts(LIST).get(0)).contains("kernel49");

        SITE.open(large + "/launches?search=kernel17").awaitText("main", "2 launches");
        SITE.open(large + "/launches?outside=true").awaitText(LIST, "setup");
        browser.awaitCount(LIST, 1);
        assertThat(
                        browser.run(
                                "return import('/assets/parts/timeline.js').then(({ tickLabels }) => tickLabels([466e6, 466.01e6, 466.02e6]))"))
                .isEqualTo(List.of("466 ms", "+10 µs", "+20 µs"));
    }

    @Test
    void aKernelsStatisticsSayHowManyLaunchesTheyAreOf() {
        Browser browser = SITE.open(large + "/kernels?search=kernel17");

        browser.awaitText("main", "the first of several");
        assertThat(browser.texts(LIST + " td").subList(3, 5)).containsExactly("2", "1");
    }

    @Test
    void noAddressIsADeadEnd() {
        Browser browser = SITE.open(large + "/test?test=twic");
        browser.press("Search this run for it");
        browser.awaitText(LIST, "twice");

        SITE.open("/runs?offset=5000").press("Go to its start");
        browser.awaitText("tbody tr", "large-");

        SITE.open(large + "/test?test=often&iteration=1100").awaitText(".pager", "1,001 to 1,200");
        browser.awaitCount(".cell[aria-current][title^=Iteration]", 1);
    }

    @Test
    void aLongSuiteLeavesRoomForTheOtherColumnsAndAPhoneForATestsName() {
        Browser browser = SITE.open("/runs?search=large");
        browser.awaitText("tbody tr", "large-");
        browser.awaitScript(
                "((table) => table.scrollWidth - table.clientWidth)(document.querySelector('.scroll'))", 0L);

        browser.setWidth(400);
        SITE.open("/flaky?search=twice").awaitText("tbody tr", "twice");
        browser.awaitScript("document.querySelector('td.name').clientWidth > 150", true);
    }

    private static OpenRun open(String suite) {
        return SITE.pipeline.publisher().open(labels(suite, 1), new RunInfo());
    }
}
