package io.clpulse.cli.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.EXPECTED_FAIL;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.INCOMPLETE;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.SKIP;
import static io.clpulse.schemas.avro.Status.UNEXPECTED_PASS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class ReportCommandTest extends CommandFixture {
    private static final String NAME = "=cmd|'x' <script>a</script> `b` @all \033[2J";

    @Test
    void showsEachGapBetweenTheStampsAndTheTimersResolution() throws Exception {
        archive.run(1, info -> info.setProperties(Map.of("timer_resolution_ns", "32")))
                .launch("copy", 1, "blur", "64", 30_000)
                .test("copy", PASS)
                .end();

        assertThat(run(new ReportCommand()))
                .startsWith("Passed: suite on gpu")
                .containsPattern("Timer resolution +32 ns")
                .containsPattern("queue to submit +submit to start +start to end")
                .containsPattern("copy +blur 64 +1 +1.00 us +2.00 us +30.0 us");
        JsonNode whole = json(new ReportCommand());
        assertThat(whole.get("outcome").asText()).isEqualTo("passed");
        assertThat(whole.at("/timing/0/submit_to_start_ns").asDouble()).isEqualTo(2000);
        assertThat(json(new ReportCommand(), "--section=tests"))
                .isEqualTo(whole.get("tests"))
                .hasSize(1);
    }

    @Test
    void namesAndMessagesStayTextInEveryFormat() throws Exception {
        archive.run(1)
                .verdict(NAME, FAIL, verdict -> verdict.setMessage("```\n# ]]> <img src=x> \0 \uFFFF"))
                .end();

        assertThat(run(new ReportCommand())).doesNotContain("\033", "\0").contains("\\u001b[2J");
        assertThat(run(new ReportCommand(), "--format=csv").lines().toList().get(1))
                .startsWith("'=cmd");
        assertThat(run(new ReportCommand(), "--format=html"))
                .doesNotContain("<script", "<img", "<link")
                .contains("&lt;script&gt;");
        assertThat(run(new ReportCommand(), "--format=markdown"))
                .contains("| `` =cmd\\|'x' <script>a</script> `b` @all \\u001b[2J `` |")
                .contains("````\n```\n# ]]>");
        assertThat(value(junit("latest"), "//testcase/@name")).isEqualTo(NAME.replace("\033", "\\u001b"));
        assertThat(json(new ReportCommand()).at("/tests/0/test").asText()).isEqualTo(NAME);
    }

    @Test
    void junitGivesEachResultItsElementAndCountsThem() throws Exception {
        archive.run(1)
                .test("passes", PASS)
                .subtest("fails", "part", FAIL)
                .test("fails", FAIL)
                .test("crashes", CRASH)
                .test("cut", INCOMPLETE)
                .test("skips", SKIP)
                .test("known", EXPECTED_FAIL)
                .test("stale", UNEXPECTED_PASS)
                .test("repeats", PASS, FAIL)
                .test("retried", FAIL)
                .verdict("retried", PASS, verdict -> verdict.setRetry(true))
                .verdict("declared", FAIL, verdict -> verdict.setDeclaredFlake(true))
                .end();

        Document report = junit("latest");

        Map<String, String> elements = Map.of(
                "passes",
                "",
                "part",
                "failure",
                "crashes",
                "error",
                "cut",
                "error",
                "skips",
                "skipped",
                "known",
                "skipped",
                "stale",
                "failure",
                "repeats",
                "failure",
                "retried",
                "flakyFailure",
                "declared",
                "skipped");
        for (Map.Entry<String, String> element : elements.entrySet()) {
            assertThat(value(report, "name(//testcase[@name='" + element.getKey() + "']/*)"))
                    .as(element.getKey())
                    .isEqualTo(element.getValue());
        }
        assertThat(
                        value(
                                report,
                                "concat(//testsuite/@tests, ' ', //testsuite/@failures, ' ', //testsuite/@errors, ' ', //testsuite/@skipped)"))
                .isEqualTo("11 4 2 3");
    }

    @Test
    void junitIsRedForEveryRunThatDidNotPassThoughNoTestFailed() throws Exception {
        NewRun outsideTests = archive.run(1).test("t", PASS);
        outsideTests.emit(Payloads.notice(Severity.FAILURE, "tear-down failed"));
        List<String> runs = List.of(
                outsideTests.end(),
                archive.run(2).test("t", PASS).end(Ending.TRUNCATED),
                archive.run(3).test("t", SKIP).end(),
                archive.run(4).end(),
                archive.run(5).test("t", PASS).summarise());
        String passed = archive.run(6).test("t", PASS).end();

        for (String run : runs) {
            assertThat(value(junit(run), "concat(count(//error), //testsuite/@errors)"))
                    .as(run)
                    .isEqualTo("11");
        }
        assertThat(value(junit(passed), "count(//error | //failure)")).isEqualTo("0");
    }

    private Document junit(String run) throws Exception {
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(run(new ReportCommand(), run, "--format=junit"))));
    }

    private static String value(Document document, String path) throws Exception {
        return XPathFactory.newDefaultInstance().newXPath().evaluate(path, document);
    }

    @Test
    void aChangeShowsItsBaseTheNotesAndWhyEachFailureHasItsMark() throws Exception {
        String base = archive.run(1).test("a", Status.PASS).end();
        String change = archive.run(2, info -> info.setBase("position:1"))
                .test("a", Status.FAIL)
                .end();
        List<FailureMark> marks = List.of(
                new FailureMark("a", null, Status.FAIL, Mark.NEW, Reason.PASSED_BEFORE, "It passed in r1.", null));
        archive.add(change, new FailureMarks(0, marks));
        archive.add(
                change,
                new RunJudged(
                        1, List.of(), 0, 0, marks, List.of("Compared with r1."), new RunReference(base, 1L, "r1")));

        assertThat(run(new ReportCommand()))
                .containsPattern("Base +r1 ")
                .contains("Compared with r1.")
                .containsPattern("a +new +It passed in r1.");
        JsonNode report = json(new ReportCommand());
        assertThat(List.of("/base", "/base_run_id", "/notes/0", "/groups/0/tests/0/reason"))
                .map(path -> report.at(path).asText())
                .containsExactly("position:1", base, "Compared with r1.", "passed_before");
    }
}
