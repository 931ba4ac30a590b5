package io.clpulse.cli.execute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecIT {
    @TempDir
    Path folder;

    @Test
    void piglitsLaunchesAreInTheArchiveUnderTheirSubtestsWhenExecReturns() {
        String piglit =
                "p=$(echo /usr/lib/*/piglit); exec $p/bin/cl-program-tester $p/tests/cl/program/execute/get-global-id.cl";
        Launcher clpulse = Launcher.in(folder);

        Launcher.Result result = clpulse.run("exec", "--", "sh", "-c", piglit);

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains("PIGLIT: {\"result\": \"pass\" }", "PASSED");
        assertThat(clpulse.sql("""
                        SELECT count(end_ns) AS timed, count(DISTINCT subtest) AS subtests
                        FROM launches JOIN verdicts USING (run_id, test, subtest, iteration)
                        WHERE kernel IS NOT NULL AND status = 'pass'""")).containsExactly(Map.of("timed", 9, "subtests", 9));
    }

    @Test
    void jsonHasStandardOutputToItselfAndQuietHidesTheProgram() {
        Launcher clpulse = Launcher.in(folder);
        String talks = "echo $((6 * 7))nd";

        Launcher.Result json = clpulse.run("exec", "--out", "a.avro", "--format", "json", "--", "sh", "-c", talks);
        Launcher.Result quiet = clpulse.run("exec", "--out", "b.avro", "--quiet", "--", "sh", "-c", talks);

        assertThat(json.rows()).hasSize(1);
        assertThat(json.err()).contains("42nd");
        assertThat(quiet.out() + quiet.err())
                .doesNotContain("42nd", "0 launches")
                .contains("did not load");
    }

    @Test
    void useDeviceChoosesWhereANumberedLabelOnlyWarnsAndResultsGivesTheTests() {
        String report =
                "echo \"<testsuite><testcase name='on$CL_DEVICE_INDEX'><failure/></testcase></testsuite>\" >r.xml";

        Launcher.Result result = Launcher.in(folder)
                .run(
                        "exec",
                        "--out",
                        "a.avro",
                        "--use-device",
                        "0",
                        "--device",
                        "1",
                        "--results",
                        "r.xml",
                        "--",
                        "sh",
                        "-c",
                        report);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("--device 1 is only a label", "neither a trace nor the output shows");
        assertThat(result.out()).contains("fail on0");
    }

    @Test
    void sigtermEndsTheProgramAndKeepsTheRunAsIncomplete() {
        try (Launcher.Running running =
                Launcher.in(folder).start("exec", "--out", "run.avro", "--", "sh", "-c", "echo $$; exec sleep 600")) {
            await().atMost(Launcher.PATIENCE).until(() -> running.out().endsWith("\n"));
            long program = Long.parseLong(running.out().strip());

            running.signal("TERM");
            Launcher.Result result = running.finish();

            assertThat(result.status()).isEqualTo(1);
            assertThat(result.out()).contains("INCOMPLETE");
            assertThat(ProcessHandle.of(program)).isEmpty();
        }
    }

    @Test
    void aScriptWithWindowsLineEndsIsWrongUsageAndSaysWhy() throws IOException {
        Path script = Files.writeString(folder.resolve("tests.sh"), "#!/bin/sh\r\ntrue\r\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();

        Launcher.Result result = Launcher.in(folder).run("exec", "--out", "run.avro", "--", script);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("#! line", "CRLF");
    }
}
