package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.NOT_RUN;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.query.questions.ExpectationFile.Kind;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExpectationFilesTest extends ArchiveFixture {
    @Test
    void filesWrittenFromHistoryMakeTheSameRunPassAndStayTheSame() throws IOException {
        assertThat(archive.find(troubled(archive.run(1)).end()).outcome()).isEqualTo("failed");
        List<String> flakes = lines(Kind.FLAKES);
        List<String> skips = lines(Kind.SKIPS);
        List<String> fails = lines(Kind.FAILS);
        Expectations written = Expectations.read(
                List.of(Files.write(folder.resolve("fails.txt"), fails)),
                List.of(Files.write(folder.resolve("flakes.txt"), flakes)),
                List.of());

        String next = troubled(archive.run(2).expecting(written)).end();

        assertThat(fails)
                .containsExactly(
                        "dies,Crash",
                        "dies@first,Crash",
                        "dies@second,Missing",
                        "hangs,Timeout",
                        "math,Fail",
                        "math@add(a- b),Fail");
        assertThat(flakes).containsExactly("^racy@x\\.y$");
        assertThat(skips).containsExactly("^hangs$");
        assertThat(archive.find(next).outcome()).isEqualTo("passed");
        assertThat(lines(Kind.FAILS)).isEqualTo(fails);
    }

    @Test
    void anEntryGetsTheLineThatDeqpRunnerNeeds() {
        archive.run(1)
                .verdict("Basic@a", Status.PASS, verdict -> verdict.setProgram("Basic"))
                .verdict("Basic@b", Status.FAIL, verdict -> verdict.setProgram("Basic"))
                .verdict("Basic@c", Status.CRASH, verdict -> verdict.setProgram("Basic"))
                .end();

        assertThat(lines(Kind.FAILS)).containsExactly("Basic,Crash", "Basic@b,Fail", "Basic@c,Crash");
    }

    @Test
    void aTestThatWasFixedOrIsSkippedNowIsNoExpectedFailure() {
        archive.history(Map.of("fixed", "FFFFP", "skipped", "FFFFS", "other shard", "FFFF-"));

        assertThat(lines(Kind.FAILS)).containsExactly("other shard,Fail");
    }

    @Test
    void twoLanesAreRefusedByName() {
        archive.run(1).test("t", FAIL).end();
        archive.run(1, info -> info.setDevice("cpu")).test("t", PASS).end();

        assertThatThrownBy(() -> lines(Kind.FAILS))
                .isInstanceOf(InputException.class)
                .hasMessageEndingWith("suite on cpu; suite on gpu");
    }

    private static NewRun troubled(NewRun run) {
        return run.test("good", PASS)
                .subtest("math", "add(a, b)", FAIL)
                .subtest("math", "sub", PASS)
                .test("math", FAIL)
                .subtest("dies", "first", CRASH)
                .subtest("dies", "second", NOT_RUN)
                .test("dies", CRASH)
                .test("hangs", TIMEOUT)
                .subtest("racy", "x.y", FAIL)
                .verdict("racy", PASS, verdict -> {
                    verdict.setSubtest("x.y");
                    verdict.setIteration(2);
                })
                .test("racy", FAIL, PASS);
    }

    private List<String> lines(Kind kind) {
        return archive.questions().expectations(Scope.ALL, kind).lines();
    }
}
