package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.INCOMPLETE;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.UNEXPECTED_PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.processors.history.Branches;
import io.clpulse.query.history.Histories;
import io.clpulse.query.history.StoredRun;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Retention;
import io.clpulse.storage.Sql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PrunedRunsTest extends ArchiveFixture {
    private static final LocalDate NEXT_DAY = LocalDate.of(2025, 3, 5);

    @Test
    void aRunWithoutItsVerdictsHasTheSameFailuresAndSaysWhy() {
        archive.history(Map.of("broken", "PPF", "sound", "PPP"));
        String runId = archive.run(4)
                .test("broken", FAIL)
                .test("flaky", PASS, FAIL, PASS, FAIL)
                .verdict("loud", CRASH, verdict -> verdict.setMessage("SIGSEGV"))
                .test("many", Collections.nCopies(150, Status.TIMEOUT).toArray(Status[]::new))
                .subtest("parent", "child", FAIL)
                .test("parent", FAIL)
                .test("sound", PASS)
                .test("surprise", UNEXPECTED_PASS)
                .test("unfinished", INCOMPLETE)
                .end();
        Run run = archive.find(runId);
        Questions questions = archive.questions();
        List<Object> before = answers(run);
        assertThat(questions.details(run).notes()).isEmpty();

        prune("verdicts");

        assertThat(rows("FROM verdicts")).isEmpty();
        assertThat(questions.failures(run, 10).listed()).hasSize(4);
        assertThat(answers(run)).isEqualTo(before);
        assertThat(questions.details(run).notes()).singleElement().asString().contains("verdicts were pruned");
        assertThat(questions.execution(runId, "flaky", null, null).objects().get(0))
                .containsEntry("status", "fail")
                .containsEntry("flaky", true);
        assertThat(questions
                        .builds(runId, ExecutionFilter.ANY, StoredBuild.Which.ALL, Slice.ALL)
                        .listed())
                .isEmpty();
        assertThat(questions.apiErrors(runId, ExecutionFilter.ANY, Slice.ALL).listed())
                .isEmpty();
        assertThatThrownBy(() -> questions.grid(runId, null, Slice.ALL)).hasMessageContaining("were pruned");
        ResultFilter failed = new ResultFilter(null, "fail", null);
        assertThatThrownBy(() -> questions.verdicts(runId, failed, ExecutionFilter.ANY, null, Slice.ALL))
                .hasMessageContaining("were pruned");
    }

    @Test
    void aNewRunIsJudgedAgainstPrunedHistoryAsAgainstWholeHistory() {
        archive.history(Map.of("broken", "PPFF", "sound", "PPPP"));
        String open = archive.run(5)
                .test("broken", FAIL)
                .test("sound", FAIL)
                .test("other", PASS)
                .summarise();
        List<?> before = new Histories(archive.database())
                .marks(StoredRun.byId(archive.database(), open).orElseThrow());

        prune("verdicts", "branch_runs");

        assertThat(rows("SELECT DISTINCT run_id FROM verdicts")).containsExactly("[" + open + "]");
        assertThat(new Histories(archive.database())
                        .marks(StoredRun.byId(archive.database(), open).orElseThrow()))
                .isEqualTo(before)
                .extracting(mark -> mark.getMark())
                .containsExactlyInAnyOrder(Mark.KNOWN, Mark.NEW);
    }

    @Test
    void branchRunsLoseTheirRowsAndKeepTheirSummariesAndMainRunsLoseNothing() {
        String main =
                archive.run(1).launch("t", 1, "k", "64", 10).test("t", PASS).end();
        String branch = archive.run(2, info -> info.setBranch("fix"))
                .launch("t", 1, "k", "64", 10)
                .test("t", FAIL)
                .end();
        archive.run(3, info -> info.setBase("r1")).test("t", PASS).end();
        List<String> summaries = rows("FROM test_summaries JOIN runs USING (run_id) ORDER BY 1");

        assertThat(prune("branch_runs"))
                .map(gone -> gone.table() + gone.rows())
                .containsExactly("launches1", "verdicts2");

        assertThat(rows("SELECT run_id FROM verdicts UNION ALL SELECT run_id FROM launches"))
                .containsExactly("[" + main + "]", "[" + main + "]");
        assertThat(rows("FROM test_summaries JOIN runs USING (run_id) ORDER BY 1"))
                .isEqualTo(summaries);
        assertThat(archive.questions().failures(archive.find(branch), 10).listed())
                .hasSize(1);
        assertThat(archive.questions().details(archive.find(main)).notes()).isEmpty();
        assertThat(prune("branch_runs")).isEmpty();
    }

    private List<Object> answers(Run run) {
        Questions questions = archive.questions();
        List<Object> answers = new ArrayList<>();
        for (Found<FailureGroup> groups : List.of(questions.failures(run, 10), questions.unfinished(run, 10))) {
            groups.listed().forEach(group -> answers.add(List.of(group.id(), group.failures(), group.tests())));
        }
        questions.forEachResult(run, 100, answers::add);
        answers.add(questions.diff(null, run.runId(), Scope.ALL, 0.1, Slice.ALL));
        answers.add(questions.expectations(Scope.ALL, ExpectationFile.Kind.FAILS));
        answers.add(questions.trends(Scope.ALL, null, 10));
        return answers;
    }

    private List<Retention.Dropped> prune(String... tables) {
        archive.database();
        Retention retention = new Retention(Set.of(tables), NEXT_DAY, Branches::isChange);
        List<Retention.Dropped> foreseen = retention.preview(archive.archive().site());
        assertThat(archive.archive().prune(retention)).isEqualTo(foreseen);
        return foreseen;
    }

    private List<String> rows(String query) {
        return archive.database().list(Sql.of(query), row -> row.cells().toString());
    }
}
