package io.clpulse.cli.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.cli.archive.ExportCommand;
import io.clpulse.cli.archive.PruneCommand;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.query.questions.TestArchive;
import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.web.SampleEvidence;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class EvidenceReportTest extends CommandFixture {
    private static final String REPRODUCER = ContentHash.of(SampleEvidence.reproducer());

    @Test
    void namesTheKernelShowsItsSourceAndTellsHowToGetTheReproducer() throws Exception {
        String runId = explained();

        assertThat(run(new ReportCommand()))
                .containsSubsequence(
                        "blur: wrong_output in kernel scale",
                        "| out[7]: expected 1.5, got 3",
                        "Source, from line 102:",
                        "| __kernel void scale(",
                        "export %s --hash %s --data".formatted(runId, REPRODUCER.substring(0, 12)),
                        "blur, in clFinish",
                        "| wait_for_device",
                        "blur: clBuildProgram returned CL_BUILD_PROGRAM_FAILURE",
                        SampleEvidence.LOG,
                        "Missing options: not sent; evidence leaves its machine only with --send-evidence.")
                .containsPattern("blur +clCreateBuffer +CL_INVALID_BUFFER_SIZE +3");
        Path zip = folder.resolve("reproducer.zip");
        run(new ExportCommand(), runId, "--hash", REPRODUCER.substring(0, 12), "--out", zip.toString());
        assertThat(zip).hasBinaryContent(SampleEvidence.reproducer());
    }

    @Test
    void evidenceStaysTextInEveryFormat() throws Exception {
        explained();

        assertThat(run(new ReportCommand(), "--limit=0")).contains("\\u001b[2J").doesNotContain("\033");
        assertThat(run(new ReportCommand(), "--format=html"))
                .contains("&lt;img src=x", "&lt;b&gt;half")
                .doesNotContain("<img", "<b>");
        assertThat(run(new ReportCommand(), "--format=markdown")).contains("```\n" + SampleEvidence.LOG + "\n```");
        JsonNode whole = json(new ReportCommand());
        assertThat(whole.at("/kernel_findings/0/source/text").asText()).isEqualTo(SampleEvidence.SOURCE);
        assertThat(whole.at("/builds/0/options/state").asText()).isEqualTo("withheld");
        assertThat(run(new ReportCommand(), "--format=csv", "--section=builds")).contains("CL_BUILD_PROGRAM_FAILURE");
    }

    @Test
    void aFailedTestShowsTheProgramThatAnotherTestBuiltForIt() throws Exception {
        TestArchive.NewRun run = archive.run(1);
        EvidenceWriter evidence = new EvidenceWriter(run);
        for (String kernel : new String[] {"used", "innocent"}) {
            ProgramBuild build = Payloads.build("first", null, 1, kernel, ProgramForm.SOURCE, "clBuildProgram");
            build.setSourceHash(evidence.write("void " + kernel + "() {}"));
            run.emit(build);
        }
        Launch launch = Payloads.launch("second", null, 1, Payloads.KERNEL_COMMAND);
        launch.setKernel("used");
        launch.setBuildId("used");
        run.emit(launch);
        run.emit(new Notice(Severity.FAILURE, "died at exit", null, null, "unload", "clReleaseContext"));
        run.test("first", PASS)
                .verdict("second", CRASH, verdict -> verdict.setStack("in_the_driver"))
                .end();

        assertThat(run(new ReportCommand()))
                .contains("(outside tests), in clReleaseContext", "| in_the_driver", "| void used() {}")
                .doesNotContain("innocent");
        assertThat(run(new ReportCommand(), "--section=builds")).contains("| void innocent() {}");
    }

    @Test
    void anAlertShowsTheFindingOfItsRun() throws Exception {
        Alert alert = TestArchive.alert("a1", 1, AlertState.OPEN, "blur");
        alert.setRaised(new RunReference(explained(), 1L, "r1"));
        archive.add(alert);

        assertThat(run(new AlertsCommand(), "show", "a1")).contains("in kernel scale", "--out reproducer-");
    }

    @Test
    void aFallbackShowsTheBuildThatFailedInAnotherTest() throws Exception {
        Alert alert = TestArchive.alert("a1", 1, AlertState.OPEN, "transpose");
        alert.setKind(AlertKind.FALLBACK);
        alert.setRaised(new RunReference(explained(), 1L, "r1"));
        archive.add(alert);

        assertThat(run(new AlertsCommand(), "show", "a1"))
                .contains(SampleEvidence.LOG)
                .doesNotContain("scale");
    }

    @Test
    void aRunShowsNothingThatOnlyAnotherRunSent() throws Exception {
        explained();
        TestArchive.NewRun remote = archive.run(2);
        remote.emit(new EvidenceChunk(REPRODUCER, 600_000L, 0L, null, false, false));
        KernelFinding finding = Payloads.finding("blur", FindingKind.CRASH, "it crashes");
        finding.setReproducerHash(REPRODUCER);
        finding.setSourceHash("../_format");
        remote.emit(finding);
        remote.test("blur", FAIL).end();

        assertThat(run(new ReportCommand())).contains("Missing reproducer: not sent", "source: not received whole");
        assertThatThrownBy(() -> run(new ExportCommand(), "--hash", REPRODUCER))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("--send-evidence");
    }

    @Test
    void damagedAndPrunedEvidenceSaySo() throws Exception {
        explained();
        Files.writeString(archive.database().evidence().verified(REPRODUCER).orElseThrow(), "rot");
        assertThat(run(new ReportCommand())).contains("Missing reproducer: damaged");

        run(new PruneCommand(), "--older-than=1d");

        assertThat(run(new ReportCommand()))
                .contains("in kernel scale", "Missing detail, source, reproducer: pruned.")
                .doesNotContain(SampleEvidence.LOG);
    }

    private String explained() {
        TestArchive.NewRun run = archive.run(1).test("blur", FAIL);
        SampleEvidence.give(run, "blur");
        return run.end();
    }
}
