package io.clpulse.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What --junit and --summary leave, however a command ends. */
@Tag("long")
class ReportFilesIT {
    private static final String RED = "count(//failure | //error)";

    @TempDir
    Path folder;

    @Test
    void aGatesFilesShowEveryExcuseAndAreRedJustWhenItIs() throws Exception {
        Launcher local = launcher().with("CLPULSE_FAIL_ON", "regression").with("CLPULSE_SUITE", "s");
        try (Pipeline server = TestPipeline.start(local.data());
                WebRole web = WebRole.start(server, WebSettings.loopback(0))) {
            Launcher relayed = local.with(
                            "CLPULSE_DATA", folder.resolve("relayed").toString())
                    .with("CLPULSE_SERVER", web.url().toString());

            assertThat(ingest(local, 1, 150, 2).status()).isOne();
            assertThat(xml("count(//failure[contains(., 'new: no earlier build')])"))
                    .isEqualTo("150");

            for (String time : new String[] {"first", "already stored"}) {
                assertThat(ingest(relayed, 2, 150, 2).status()).as(time).isZero();
                assertThat(xml(RED)).as(time).isEqualTo("0");
                assertThat(xml("count(//skipped[contains(@message, 'known: it has failed like this')])"))
                        .as(time)
                        .isEqualTo("150");
                assertThat(folder.resolve("out.md"))
                        .content()
                        .startsWith("# Gate passed")
                        .contains("| f149 | known |");
            }

            Launcher direct = local.with(
                            "CLPULSE_DATA", folder.resolve("direct").toString())
                    .with("CLPULSE_KAFKA", server.kafka().settings().bootstrapServers());
            assertThat(ingest(direct, 3, 150, 1).status())
                    .as("a test is missing")
                    .isOne();
            assertThat(xml(RED)).isEqualTo("1");
            assertThat(xml("//error")).contains("missing");
            assertThat(xml("count(//skipped[contains(@message, 'known: ')])")).isEqualTo("150");
        }
    }

    @Test
    void aRecordedRunIsNotJudgedAndAStepSummaryIsAddedTo() throws Exception {
        Path step = Files.writeString(folder.resolve("out.md"), "Built.\n");
        Files.writeString(folder.resolve("fails.txt"), "Basic@sh,Fail\n");

        Result result = launcher()
                .with("GITHUB_STEP_SUMMARY", step.toString())
                .run(
                        "exec",
                        "--out=r.avro",
                        "--retry=1",
                        "--baseline=fails.txt",
                        "--",
                        "sh",
                        "-c",
                        "test -e x || ! touch x");

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).contains("no line of the baseline fails.txt matched", "'clpulse suite'");
        assertThat(xml("concat(" + RED + ", count(//flakyFailure), //property[@name='judged']/@value)"))
                .isEqualTo("01false");
        assertThat(step).content().startsWith("Built.\n\n# Passed").contains("not judged", "retry");
    }

    @Test
    void aCommandThatCannotStartLeavesRedFilesAndOverwritesNoInput() throws Exception {
        Files.writeString(folder.resolve("out.xml"), "<testsuites/>");

        assertThat(launcher().run("exec", "--out=r.avro", "./absent").status()).isEqualTo(2);
        assertThat(xml("//error")).contains("./absent");
        assertThat(folder.resolve("out.md")).content().startsWith("# The command failed");

        assertThat(launcher().run("ingest", "out.xml").err()).contains("--junit would overwrite out.xml");
        assertThat(xml("//error")).contains("./absent");

        assertThat(launcher()
                        .run("exec", "--out=r.avro", "--junit=absent/a.xml", "touch", "ran")
                        .err())
                .contains("cannot write absent/a.xml");
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void aMistypedOptionLeavesNoOldResultsButAForgottenNameCostsNoLog() throws Exception {
        Path old = Files.writeString(folder.resolve("out.xml"), "<testsuites/>");

        assertThat(Launcher.in(folder).run("ingest", "--junit", "out.xml").status())
                .isEqualTo(2);
        assertThat(old).hasContent("<testsuites/>");

        assertThat(Launcher.in(folder)
                        .run("exec", "--retry=x", "--junit=out.xml", "--", "true")
                        .status())
                .isEqualTo(2);
        assertThat(xml("//error")).contains("--retry");
    }

    @Test
    void resultsThatAServerDidNotTakeAreRedAndNotJudged() throws Exception {
        HttpServer down = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        down.start();
        try {
            String url = "http://127.0.0.1:" + down.getAddress().getPort();

            assertThat(launcher()
                            .run("exec", "--server", url, "--wait=1", "true")
                            .status())
                    .isEqualTo(3);
            assertThat(xml("concat(//testsuites/@tests, //error)")).startsWith("2the results were not judged");
            assertThat(folder.resolve("out.md")).content().startsWith("# The command failed");
        } finally {
            down.stop(0);
        }
    }

    private Launcher launcher() {
        return Launcher.in(folder).with("CLPULSE_JUNIT", "out.xml").with("CLPULSE_SUMMARY", "out.md");
    }

    private Result ingest(Launcher launcher, int position, int failing, int passing) throws Exception {
        String cases = IntStream.range(0, failing + passing)
                .mapToObj(at -> at < failing ? "f" + at + ",Fail,0.1\n" : "p" + at + ",Pass,0.1\n")
                .collect(Collectors.joining());
        Path log = Files.writeString(folder.resolve(position + ".csv"), cases);
        return launcher.run("ingest", "--device=gpu", "--position", position, log);
    }

    private String xml(String path) throws Exception {
        return XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(
                        path,
                        DocumentBuilderFactory.newDefaultInstance()
                                .newDocumentBuilder()
                                .parse(folder.resolve("out.xml").toFile()));
    }
}
