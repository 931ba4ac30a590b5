package io.clpulse.cli.amend;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class AmendIT {
    private static final String REPORT = """
            <testsuite name="S" tests="2">
              <testcase classname="S" name="a"/>
              <testcase classname="S" name="b">%s</testcase>
            </testsuite>
            """;

    @TempDir
    Path folder;

    @Test
    void runsAreAmendedWithoutAServerBesideOneAndThroughOne() throws IOException {
        Launcher clpulse = Launcher.in(folder);
        Files.writeString(folder.resolve("a.xml"), REPORT.formatted(""));
        Files.writeString(folder.resolve("b.xml"), REPORT.formatted("<failure message='wrong'/>"));
        Object[] ingest = {"ingest", "--suite", "s", "--device", "old", "--fail-on", "regression", "a.xml", "b.xml"};
        assertThat(clpulse.run(ingest).status()).isEqualTo(1);

        Files.writeString(clpulse.data().resolve("clpulse.yaml"), "options: {job: nightly}\nmain_branches: [develop]");
        Launcher.Result relabelled =
                clpulse.with("CLPULSE_REVISION", "stray").run("relabel", "latest", "--branch", "develop");
        assertThat(relabelled.out()).as(relabelled.err()).contains("Relabelled ", "Judged s on old again");

        Files.writeString(clpulse.data().resolve("clpulse.yaml"), "device_aliases: {old: new}");
        try (Launcher.Running server = clpulse.start("serve", "--port", "0")) {
            server.awaitErr("Ready at ");
            String url = server.err().replaceFirst("(?s).*Ready at (http://[\\w.:]+).*", "$1");
            Launcher.Result remote = clpulse.run(
                    "relabel",
                    "latest",
                    "--data",
                    "client",
                    "--server",
                    url,
                    "--revision",
                    "r 1&é",
                    "--clear",
                    "branch");
            assertThat(remote.status()).as(remote.err()).isZero();
            assertThat(clpulse.sql("SELECT concat_ws('|', runs.device, revision, job, branch, alerts.device) AS labels"
                            + " FROM runs JOIN alerts USING (run_id)"))
                    .containsExactly(Map.of("labels", "new|r 1&é|new"));

            Launcher.Result removed = clpulse.run("remove", "latest");
            assertThat(removed.status()).as(removed.err()).isZero();
            Launcher.Result again = clpulse.run(ingest);
            assertThat(again.status()).as(again.err()).isEqualTo(1);
            assertThat(again.err()).contains("a.xml adds nothing").doesNotContain("b.xml adds nothing");
        }
    }
}
