package io.clpulse.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.ChildJvm;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import io.clpulse.storage.Sql;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The shipped job's script as a runner would run it, with the slim executor's classes, against a server. */
@Tag("long")
class GitLabExampleIT {
    private static final Path EXAMPLE = Path.of("../packaging/examples/gitlab-ci.yml");
    private static final String KERNELS = """
            kernel void by_adding(global int *x) { *x += *x; }
            kernel void by_shifting(global int *x) { *x <<= 2; }
            kernel void by_multiplying(global int *x) { *x *= 2; }
            """;

    @TempDir
    Path folder;

    private String serverUrl = "";
    private int pipelines;

    @Test
    void onlyTheDefaultBranchMakesHistoryAndOnlyAGuiltyChangeIsRed() throws IOException {
        prepareRunner();
        try (Pipeline pipeline = TestPipeline.start(folder.resolve("server"));
                WebRole web = WebRole.start(pipeline, WebSettings.loopback(0))) {
            serverUrl = web.url().toString();
            commit(KERNELS);
            assertGate(push("master", Map.of()), 1, "Not excused", "Doubling.ByShifting");
            commit(KERNELS);
            assertGate(push("master", Map.of()), 0, "Excused", "Doubling.ByShifting", "Slowest kernels");
            String neverTested = commit(KERNELS);

            shell("git checkout -q -b innocent");
            commit(KERNELS);
            assertGate(mergeRequest("lab/driver", "innocent", neverTested), 0, "Excused", "Doubling.ByShifting");
            assertGate(push("innocent", Map.of()), 0, "Excused", "Doubling.ByShifting");

            shell("git checkout -q --detach master");
            commit(KERNELS.replace("*= 2", "*= 3"));
            assertGate(
                    mergeRequest("fork/driver", "master", neverTested),
                    1,
                    "Not excused",
                    "Doubling.ByMultiplying",
                    "Excused");
            commit(KERNELS.replace("*= 2", "*= 3"));
            assertGate(
                    push("master", Map.of("CI_PROJECT_PATH", "fork/driver", "UPSTREAM_PROJECT", "lab/driver")),
                    1,
                    "Not excused",
                    "Doubling.ByMultiplying");

            assertThat(pipeline.database()
                            .list(
                                    Sql.of("SELECT coalesce(base, 'none') AS base FROM runs ORDER BY job"),
                                    row -> row.text("base")))
                    .containsExactly("none", "none", "position:3", "position:3", "position:3", "position:3");
            assertThat(pipeline.database().list(Sql.of("SELECT DISTINCT test FROM alerts"), row -> row.text("test")))
                    .isSubsetOf("Doubling.ByShifting");
        }
    }

    private void assertGate(Result job, int status, String... summary) {
        assertThat(job.status()).as(job.out() + job.err()).isEqualTo(status);
        assertThat(job.err()).doesNotContain("Nothing is rerun");
        assertThat(job.out()).containsSubsequence(summary).contains("Build: " + serverUrl + "/build?of=run:");
        assertThat(job.out().lines()).last().asString().startsWith(status == 0 ? "Gate passed: " : "Gate failed: ");
        assertThat(checkout().resolve("junit.xml"))
                .content()
                .contains(status == 0 ? "failures=\"0\" errors=\"0\"" : "<failure");
    }

    /** The checkout is also its own origin, and the project lab/driver of a GitLab whose URL is the folder. */
    private void prepareRunner() throws IOException {
        Files.createDirectories(checkout().resolve("build"));
        try (InputStream source = GitLabExampleIT.class.getResourceAsStream("opencl_tests.cc")) {
            Files.copy(source, checkout().resolve("build/opencl_tests.cc"));
        }
        List<String> java = ChildJvm.slimCommand();
        Files.writeString(folder.resolve("clpulse"), "#!/bin/sh\nexec " + ShellWords.join(java) + " \"$@\"\n");
        shell("""
                chmod +x ../../clpulse
                g++ build/opencl_tests.cc -o build/opencl_tests -lgtest -lgtest_main -lOpenCL -pthread
                git init -q -b master
                git remote add origin .
                """);
    }

    private String commit(String kernels) throws IOException {
        Files.writeString(checkout().resolve("kernels.cl"), kernels);
        return shell("""
                git add kernels.cl
                git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m change
                git rev-parse HEAD
                """);
    }

    private Result push(String branch, Map<String, String> others) throws IOException {
        Map<String, String> variables = new HashMap<>(others);
        variables.put("CI_COMMIT_BRANCH", branch);
        variables.put("CI_COMMIT_REF_NAME", branch);
        return job(variables);
    }

    private Result mergeRequest(String project, String branch, String base) throws IOException {
        return job(Map.of(
                "CI_MERGE_REQUEST_IID", "7",
                "CI_MERGE_REQUEST_SOURCE_PROJECT_PATH", project,
                "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "master",
                "CI_MERGE_REQUEST_DIFF_BASE_SHA", base,
                "CI_COMMIT_REF_NAME", branch));
    }

    private Result job(Map<String, String> own) throws IOException {
        Map<?, ?> file = (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(Files.readString(EXAMPLE));
        List<?> script = (List<?>) ((Map<?, ?>) file.get("opencl-tests")).get("script");
        Map<String, String> variables = new HashMap<>(Map.of(
                "CLPULSE_SERVER", serverUrl,
                "CLPULSE_DATA", folder.resolve("runner").toString(),
                "CI_SERVER_URL", folder.toString(),
                "CI_PROJECT_PATH", "lab/driver",
                "CI_DEFAULT_BRANCH", "master",
                "CI_PIPELINE_ID", String.valueOf(++pipelines),
                "CI_COMMIT_SHA", shell("git rev-parse HEAD")));
        variables.putAll(own);
        return bash(script.stream().map(String::valueOf).collect(Collectors.joining("\n")), variables);
    }

    private String shell(String script) throws IOException {
        Result result = bash(script, Map.of());
        assertThat(result.status()).as(result.err()).isZero();
        return result.out().strip();
    }

    private Result bash(String script, Map<String, String> variables) throws IOException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-eo", "pipefail", "-c", script)
                .directory(checkout().toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(CI|CLPULSE|GIT|UPSTREAM)_.*"));
        builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        builder.environment().put("PATH", folder + File.pathSeparator + System.getenv("PATH"));
        builder.environment().putAll(variables);
        try (Launcher.Running running = new Launcher.Running(builder.start(), out, err)) {
            return running.finish();
        }
    }

    private Path checkout() {
        return folder.resolve("lab/driver.git");
    }
}
