package io.clpulse.query.archive;

import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.query.questions.ListedRun;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.avro.Outcome;
import org.junit.jupiter.api.Test;

/** Questions try the latest runs first. What lies behind them must still be found. */
class RunSearchTest extends ArchiveFixture {
    @Test
    void anOpenRunIsFoundBehindManyThatOnceWereOpen() {
        String open = archive.run(1).test("a", PASS).summarise();
        for (int position = 2; position < 40; position++) {
            NewRun run = archive.run(position).test("a", PASS);
            run.summarise();
            run.end();
        }
        RunFilter running = new RunFilter(Scope.ALL, null, null, null, Outcome.RUNNING, null);

        assertThat(archive.questions().runs(running, Slice.first(2)))
                .extracting(ListedRun::runId)
                .containsExactly(open);
        assertThat(archive.questions().runs(RunFilter.of(Scope.ALL), new Slice(2, 30)))
                .extracting(ListedRun::runId)
                .containsExactly("run-0009", "run-0008");
    }

    @Test
    void aTestsPastIsFoundBehindRunsWithoutIt() {
        String first = archive.run(1).test("rare", FAIL).end();
        for (int position = 2; position < 10; position++) {
            archive.run(position).test("other", PASS).end();
        }

        assertThat(archive.questions()
                        .pastResults(first, "rare", null, Slice.first(2))
                        .objects())
                .singleElement()
                .satisfies(row -> assertThat(row).containsEntry("run_id", first));
    }

    @Test
    void aRedShardCountsBehindMoreShardsAndChangesThanALaneShows() {
        String red = archive.run(1).test("a", FAIL).end();
        for (int shard = 0; shard < 12; shard++) {
            archive.run(1).test("shard" + shard, PASS).end();
            archive.run(2, info -> info.setBranch("not-main")).test("a", PASS).end();
            archive.run(3, info -> info.setBranch("topic")).test("a", PASS).end();
        }

        assertThat(archive.questions().lanes(Slice.ALL)).singleElement().satisfies(lane -> {
            assertThat(lane.runId()).isEqualTo(red);
            assertThat(lane.runs()).hasSize(10).allMatch(run -> "r1".equals(run.revision()));
        });
    }

    @Test
    void aPageOfJobsCountsTheirOldestRunsToo() {
        archive.run(1, info -> info.setJob("nightly")).test("a", FAIL).end();
        archive.run(2, info -> info.setJob("once")).test("a", PASS).end();
        archive.run(3, info -> info.setJob("nightly")).test("a", PASS).end();
        Questions questions = archive.questions();

        assertThat(questions.jobs(Slice.first(1)).objects())
                .extracting("job", "outcome", "run_count")
                .containsExactly(tuple("nightly", "failed", 2L));
        assertThat(questions.jobs(new Slice(5, 1)).objects()).extracting("job").containsExactly("once");
        assertThat(questions.jobs(new Slice(5, 2)).objects()).isEmpty();
    }

    @Test
    void aRunIsFoundOnlyInItsScope() {
        String onGpu = archive.run(1).test("a", PASS).end();
        archive.run(1, info -> info.setDevice("cpu")).test("a", PASS).end();
        Questions questions = archive.questions();
        Scope gpu = new Scope("suite", "gpu");

        assertThat(questions.findRun("latest", gpu).runId()).isEqualTo(onGpu);
        assertThat(questions.findRun("run-", gpu).runId()).isEqualTo(onGpu);
        assertThatThrownBy(() -> questions.findRun("run-", Scope.ALL)).hasMessageContaining("fits the ids of 2 runs");
        assertThatThrownBy(() -> questions.findRun(onGpu, new Scope(null, "cpu")))
                .hasMessageContaining("no run has the id");
        assertThatThrownBy(() -> questions.findRun(onGpu, new Scope(null, "fpga")))
                .hasMessageContaining("no run has that suite and device");
    }
}
