package io.clpulse.cli.execute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.Launcher;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.KernelFinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ExplainIT {
    private static final String PIGLIT = "/usr/lib/*/piglit/bin/cl-program-tester piglit.cl";

    @TempDir
    static Path built;

    @TempDir
    Path folder;

    private record Ran(int status, String output) {}

    @BeforeAll
    static void compile() throws IOException {
        String driver = "../executor/src/test/resources/io/clpulse/executor/wrap/faulty_driver.c";
        String sample = "src/test/resources/io/clpulse/cli/execute/explain_sample.cc";
        Ran compiled = shell(
                Path.of("."),
                Map.of("OUT", built.toString()),
                "gcc -shared -fPIC -o $OUT/driver %s && g++ -o $OUT/sample %s -lgtest_main -lgtest -lOpenCL -pthread"
                        .formatted(driver, sample));
        assertThat(compiled.status()).as(compiled.output()).isZero();
    }

    @Test
    void eachKindOfFaultIsPinnedAndItsReproducerFailsOnlyOnTheBadDriver() throws IOException {
        Launcher.Result result = explain("-*Races:*Once:*Leaves*:*ReadsIt", "--timeout", "8", "--format", "json");

        assertThat(result.status()).as(result.err()).isEqualTo(1);
        List<Map<String, String>> findings = new ObjectMapper().readValue(result.out(), new TypeReference<>() {});
        assertThat(findings.stream().map(row -> row.get("test") + " " + row.get("finding") + " " + row.get("kernel")))
                .as(result.err())
                .containsExactly(
                        "Sample.Adds wrong_output add",
                        "Sample.UsesEveryKindOfArgument wrong_output gather",
                        "Sample.Paints wrong_output paint",
                        "Sample.Crashes crash stray",
                        "Sample.Hangs hang spin",
                        "Sample.Builds build_failure sized",
                        "Sample.Allocates api_error null",
                        "Sample.ExpectsTooMuch none null");
        assertThat(findings.get(7)).containsOnlyKeys("test", "finding", "kernel", "reproducer");
        assertThat(findings.get(7).get("reproducer")).isNull();
        for (Map<String, String> finding : findings.subList(0, 7)) {
            assertFailsOnlyOnTheBadDriver(Path.of(finding.get("reproducer")));
        }

        Path adds = Path.of(findings.get(0).get("reproducer"));
        assertThat(shell(adds, Map.of(), "./repro 'no such device'").status()).isEqualTo(2);
        assertThat(adds.resolve("README.md")).content().contains("Sample.Adds", "Driver:", "Expected");
        Path paints = Path.of(findings.get(2).get("reproducer"));
        for (Path reproducer : List.of(adds, paints)) {
            assertThat(shell(reproducer, badDriver(), PIGLIT).output()).contains("\"result\": \"fail\"");
            assertThat(shell(reproducer, Map.of(), PIGLIT).output()).contains("\"result\": \"pass\"");
        }
        Object[] run = {"run", "--out", "piglit.avro", adds.resolve("piglit.cl"), paints.resolve("piglit.cl")};
        assertThat(Launcher.in(folder).run(run).status()).isZero();
        assertThat(onBadDriver().run(run).out()).contains("2 tests (2 fail)");

        Recorded recorded = Recorded.in(folder.resolve("run.avro"));
        assertThat(recorded.statuses().values()).hasSize(8).allMatch(status -> status.matches("fail|crash|timeout"));
        assertThat(recorded.all(EvidenceChunk.class).map(EvidenceChunk::getHash))
                .containsAll(recorded.all(KernelFinding.class)
                        .limit(7)
                        .map(KernelFinding::getReproducerHash)
                        .toList());
    }

    @Test
    void aRaceNeedsNoReference() throws IOException {
        Launcher.Result result = onBadDriver()
                .run(
                        "explain",
                        "--out=run.avro",
                        "--evidence=.",
                        "--",
                        built.resolve("sample"),
                        "--gtest_filter=*Races");

        assertThat(findings()).as(result.out()).containsExactly("Sample.Races unstable count");
        assertFailsOnlyOnTheBadDriver(folder.resolve("Sample.Races-count"));
    }

    @Test
    void aFailureThatVanishesStaysRedAndOneThatNeedsCompanyGetsIt() throws IOException {
        Launcher.Result result =
                explain("*Once:*Leaves*:*ReadsIt --gtest_output=xml:report.xml", "--explain-reruns", "3");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "Sample.FailsOnce: none\n  the failure vanished under capture: the test passed 3 reruns",
                        "Sample.ReadsIt: wrong_output in kernel leave",
                        "Note: the test passed alone");
        assertThat(Recorded.in(folder.resolve("run.avro")).statuses())
                .isEqualTo(
                        Map.of("Sample.FailsOnce", "fail", "Sample.LeavesAResult", "pass", "Sample.ReadsIt", "fail"));
        assertThat(folder.resolve("report.xml")).content().contains("tests=\"3\" failures=\"2\"");
    }

    @Test
    void aProgramThatCannotChooseTestsIsNotBlamedForAnotherTestsKernel() throws IOException {
        String script = built.resolve("sample") + " '--gtest_filter=*Adds:*TooMuch'";

        Launcher.Result result = onBadDriver()
                .run("explain", "--out", "run.avro", "--reference-env", "OPENCL_LAYERS=", "--", "sh", "-c", script);

        assertThat(findings())
                .as(result.out())
                .containsExactly("Sample.Adds wrong_output add", "Sample.ExpectsTooMuch none null");
    }

    @Test
    void aSuiteExplainsWhatNoBaselineExpectsUnderTheEntrysName() throws IOException {
        Files.writeString(
                folder.resolve("list.csv"),
                "first,%s --gtest_filter=*Adds:*Builds\n".formatted(built.resolve("sample")));
        Files.writeString(folder.resolve("fails.txt"), "first@Sample.Builds,Fail\n");

        Launcher.Result result = onBadDriver()
                .run(
                        "suite",
                        "list.csv",
                        "--out=run.avro",
                        "--baseline=fails.txt",
                        "--explain",
                        "--reference-env=OPENCL_LAYERS=");

        assertThat(result.status()).isEqualTo(1);
        assertThat(findings()).as(result.err()).containsExactly("first@Sample.Adds wrong_output add");
    }

    @Test
    void execExplainsEachNewCauseOnceAndNothingThatHistoryKnows() {
        String script = """
                echo '[==========] Running 4 tests from 1 test suite.'
                for t in Fine $FAILING; do
                    echo "[ RUN      ] A.$t"
                    if [ $t = Fine ]; then echo "[       OK ] A.$t (0 ms)"; continue; fi
                    printf 'a.cc:%s: Failure\\nwrong\\n[  FAILED  ] A.%s (0 ms)\\n' ${#t} $t
                done
                echo '[==========] 4 tests from 1 test suite ran. (0 ms total)'
                printf '[  PASSED  ] 1 test.\\n[  FAILED  ] 3 tests, listed below:\\n\\n 3 FAILED TESTS\\n'
                exit 1""";
        Launcher clpulse = Launcher.in(folder);
        clpulse.with("FAILING", "Known Older Other").run("exec", "--device", "d", "--", "sh", "-c", script);

        Launcher.Result result = clpulse.with("FAILING", "Known One Two")
                .run("exec", "--device", "d", "--explain", "--", "sh", "-c", script);

        assertThat(result.err().lines().filter(line -> line.startsWith("Explaining")))
                .containsExactly("Explaining A.One (1 of 1).");
    }

    @Test
    void nothingFailedIsAnEmptyArrayAndAFailureOutsideTestsIsAFailure() throws IOException {
        Launcher clpulse = Launcher.in(folder);
        String script = built.resolve("sample") + " '--gtest_filter=*Adds'; exit $STATUS";
        Object[] command = {"explain", "--out", "run.avro", "--format", "json", "--", "sh", "-c", script};

        assertThat(clpulse.with("STATUS", "0").run(command).rows()).isEmpty();
        assertThat(clpulse.with("STATUS", "3").run(command).status()).isEqualTo(1);
        assertThat(findings()).containsExactly("sh none null");
    }

    @Test
    void ctrlCLeavesNoCapture() throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        String script = "[ -z \"$CLPULSE_CAPTURE\" ] || { touch capturing; sleep 600; }; exit 1";

        try (Launcher.Running running = Launcher.in(folder)
                .with("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary)
                .start("explain", "--out", "run.avro", "--", "sh", "-c", script)) {
            await().atMost(Launcher.PATIENCE).until(() -> Files.exists(folder.resolve("capturing")));
            assertThat(temporary).isDirectoryContaining("glob:**/clpulse-capture*");
            running.signal("INT");

            assertThat(running.finish().status()).isEqualTo(1);
        }
        assertThat(temporary).isDirectoryNotContaining("glob:**/clpulse-*");
    }

    @Test
    void aWrongReferenceIsRefusedBeforeTheProgramRuns() {
        for (String option : List.of("--reference=no such device", "--reference-env=NAME")) {
            Launcher.Result result = Launcher.in(folder).run("explain", option, "--", "touch", "ran");

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains(option.substring(option.indexOf('=') + 1));
        }
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    private static void assertFailsOnlyOnTheBadDriver(Path reproducer) throws IOException {
        Ran bad = shell(reproducer, badDriver(), "cc repro.c -o repro -lOpenCL -lm && ./repro");
        Ran good = shell(reproducer, Map.of(), "./repro");
        assertThat(bad.output()).as(reproducer.toString()).endsWith("FAIL: the fault is there\n");
        assertThat(List.of(bad.status(), good.status())).as(good.output()).containsExactly(1, 0);
    }

    private Launcher.Result explain(String filter, String... options) {
        List<String> words = new ArrayList<>(
                List.of("explain", "--out", "run.avro", "--reference-env", "OPENCL_LAYERS=", "--evidence", "bugs"));
        words.addAll(List.of(options));
        words.addAll(List.of("--", built.resolve("sample").toString()));
        words.addAll(List.of(("--gtest_filter=" + filter).split(" ")));
        return onBadDriver().run(words.toArray());
    }

    private List<String> findings() throws IOException {
        Stream<KernelFinding> findings = Recorded.in(folder.resolve("run.avro")).all(KernelFinding.class);
        return findings.map(found -> found.getTest() + " " + Names.of(found.getKind()) + " " + found.getKernel())
                .toList();
    }

    private Launcher onBadDriver() {
        Launcher launcher = Launcher.in(folder);
        for (Map.Entry<String, String> variable : badDriver().entrySet()) {
            launcher = launcher.with(variable.getKey(), variable.getValue());
        }
        return launcher;
    }

    /** With several threads, so that work-groups race on one core too. */
    private static Map<String, String> badDriver() {
        return Map.of(
                "OPENCL_LAYERS", built.resolve("driver").toString(),
                "FAULT_REPLACE", "#define BUG 0",
                "FAULT_WITH", "#define BUG 1",
                "FAULT_AT", "clCreateBuffer",
                "FAULT_ON", "12345",
                "FAULT_DOES", "-4",
                "POCL_MAX_PTHREAD_COUNT", "4");
    }

    private static Ran shell(Path in, Map<String, String> variables, String script) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder("sh", "-c", script).directory(in.toFile()).redirectErrorStream(true);
        builder.environment().putAll(variables);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Ran(process.onExit().join().exitValue(), output);
    }
}
