package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.RunReference;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrendsTest extends ArchiveFixture {
    @Test
    void theSeriesWithARecordedStepComesFirstWithItsSizeAndPosition() {

        for (int position = 1; position <= 8; position++) {
            NewRun run = archive.run(position).launch("t", 1, "slows", "64", (position < 5 ? 100_000 : 150_000));
            for (int kernel = 0; kernel < 4; kernel++) {
                run.launch("t", 1, "steady" + kernel, "64", 900_000);
            }
            run.verdict("t", PASS, verdict -> verdict.setDurationNs(5_000_000L))
                    .verdict("host", PASS, verdict -> verdict.setDurationNs(9_000_000L))
                    .end();
        }
        Alert slowdown = TestArchive.alert("slow", 1, AlertState.OPEN, "t");
        slowdown.setKind(AlertKind.SLOWDOWN);
        slowdown.setFirstBad(new RunReference("run-0005", 5L, "r5"));
        slowdown.setTests(List.of(new AffectedTest("t", null, "slows global 64", 100_000.0, 150_000.0, false)));
        archive.add(slowdown);
        archive.run(9, info -> info.setBase("r8"))
                .launch("t", 1, "proposed", "64", 1000)
                .test("t", PASS)
                .end();
        Questions questions = archive.questions();

        List<Trend> found = questions.trends(Scope.ALL, null, 10).listed();

        assertThat(found).hasSize(6);
        assertThat(found.get(0).series().label()).isEqualTo("slows 64");
        assertThat(found.get(0).steps()).singleElement().satisfies(step -> {
            assertThat(step.firstAfter().position()).isEqualTo(5);
            assertThat(step.change()).isEqualTo(0.5);
        });
        assertThat(found.subList(1, 6)).allMatch(trend -> trend.steps().isEmpty());
        assertThat(found.get(5).series()).isEqualTo(new SeriesName("host", "duration", "duration", null, null, null));
        assertThat(questions.trends(Scope.ALL, null, 1).listed()).containsExactly(found.get(0));
        assertThat(questions.trends(Scope.ALL, "STEADY", 1).total()).isEqualTo(4);
    }
}
