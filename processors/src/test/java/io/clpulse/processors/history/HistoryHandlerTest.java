package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Summary;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryHandlerTest {
    private final TestLane lane = new TestLane();

    @Test
    void aResentRunIsJudgedAgainAndChangesNoAlert() {
        lane.judge(lane.run(1).pass("a"));
        TestRun broken = lane.run(2).fail("a");
        lane.judge(broken);
        lane.judge(lane.run(3).pass("a"));
        lane.sent.clear();

        lane.judge(broken);

        assertThat(lane.sent)
                .map(Judgement::getPayload)
                .<Class<?>>map(Object::getClass)
                .containsExactly(FailureMarks.class, RunJudged.class);
    }

    @Test
    void anOpenRunLoadsItsLaneAndIsNotJudged() {
        TestRun run = lane.run(1).pass("a");
        run.ending(null).parts().forEach(lane::feed);
        assertThat(lane.loads).isOne();
        assertThat(lane.sent).isEmpty();

        assertThat(lane.isGreen(run.ending(Ending.COMPLETED))).isTrue();
    }

    @Test
    void noOffsetIsCommittedPastARunThatIsNotStoredOrBetweenARunsParts() {
        TestRun first = lane.run(1).pass("a");
        TestRun second = lane.run(2).pass("a");
        lane.feed(first.parts().get(0));
        lane.feed(second.parts().get(0));
        lane.feed(first.parts().get(1));
        lane.storedRuns.add(first.id());
        assertThat(lane.handler.replayOffset()).isZero();

        lane.feed(second.parts().get(1));
        assertThat(lane.handler.replayOffset()).isZero();
        lane.judge(lane.run(3).pass("a"));
        lane.storedRuns.add(second.id());
        assertThat(lane.handler.replayOffset()).isEqualTo(4);
    }

    @Test
    void partsThatTwoSendersInterleaveGiveOneJudgement() {
        List<Summary> parts = lane.run(1).launch("a", 100).pass("a").parts();

        IntStream.of(0, 1, 0, 2, 1, 2).mapToObj(parts::get).forEach(lane::feed);

        assertThat(lane.sent)
                .map(judgement -> ((RunJudged) judgement.getPayload()).getRegressions())
                .containsExactly(0);
    }

    @Test
    void aSummaryWithAnUndecodablePartIsRed() {
        lane.handler.handle(0, new byte[] {1, 2, 3});
        lane.feed(lane.run(1).pass("a").parts().get(1));

        assertThat(((RunJudged) lane.sent.get(0).getPayload()).getRegressions()).isOne();
        assertThat(lane.handler.replayOffset()).isEqualTo(2);
    }

    @Test
    void aSummaryWhoseSenderDiedStopsHoldingTheOffsetBack() {
        lane.feed(lane.run(1).pass("a").parts().get(0));
        lane.nowNs = Duration.ofMinutes(11).toNanos();

        lane.handler.tick(false);
        assertThat(lane.handler.replayOffset()).isZero();
        lane.handler.tick(true);
        assertThat(lane.handler.replayOffset()).isOne();
    }

    @Test
    void whatTheStoreNeverGetsIsSentAgainEverMoreRarely() {
        lane.judge(lane.run(1).pass("a"));
        for (int second = 0; second < 120; second++) {
            lane.nowNs = Duration.ofSeconds(second).toNanos();
            lane.handler.tick(true);
        }

        assertThat(lane.sent).hasSize(3).containsOnly(lane.sent.get(0));
    }
}
