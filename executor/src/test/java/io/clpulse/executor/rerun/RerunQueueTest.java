package io.clpulse.executor.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RerunQueueTest {
    private long nowNs;

    @Test
    void flakesStopAtTheirFirstPassAndTimingsDoNot() {
        RerunQueue queue = queue(Map.of("mends", 5, "broken", 2), Map.of("a", 2, "b", 2), 100);

        assertThat(drain(queue, Set.of("broken"))).containsExactly("broken", "mends", "broken", "a", "b", "a", "b");
        assertThat(queue.shortfall()).isEmpty();
    }

    @Test
    void noTestRunsMoreThanTwentyTimes() {
        assertThat(drain(queue(Map.of("a", 15), Map.of("a", 15, "b", 99), 100), Set.of("a")))
                .hasSize(40);
    }

    @Test
    void timingATestThatHasFailedIsNoRetry() {
        assertThat(drain(queue(Map.of(), Map.of("a", 2), 100), Set.of("a"))).containsExactly("a", "a as a repeat");
        assertThat(drain(queue(Map.of("b", 1), Map.of("b", 1), 100), Set.of())).containsExactly("b", "b as a repeat");
    }

    @Test
    void aFlakeThatTheTimeLeavesOpenKeepsTheRunFromPassing() {
        RerunQueue queue = queue(Map.of("broken", 5), Map.of("slow", 1), 2);

        assertThat(drain(queue, Set.of("broken"))).hasSize(2);
        assertThat(queue.shortfall())
                .extracting(Notice::getTest, Notice::getSeverity)
                .containsExactly(tuple("broken", Severity.INCOMPLETE), tuple("slow", Severity.WARNING));
        assertThat(queue.shortfall().get(0).getMessage()).contains("budget of 2 s", "3 more", "--rerun-budget");
    }

    @Test
    void withNoBudgetNobodyIsAsked() {
        RerunAdvisor advisor = () -> {
            throw new AssertionError("asked");
        };

        assertThat(new RerunPolicy(advisor, Duration.ZERO).start(Set.of()).shortfall())
                .isEmpty();
    }

    private RerunQueue queue(Map<String, Integer> flakes, Map<String, Integer> timings, int seconds) {
        return new RerunQueue(
                new RerunPlan(flakes, timings), flakes.keySet(), Duration.ofSeconds(seconds), () -> nowNs);
    }

    /** Each execution takes a second. */
    private List<String> drain(RerunQueue queue, Set<String> failing) {
        List<String> executed = new ArrayList<>();
        for (Optional<RerunQueue.Turn> turn = queue.next((first, other) -> false);
                turn.isPresent();
                turn = queue.next((first, other) -> false)) {
            String test = turn.get().tests().get(0);
            executed.add(turn.get().retried().contains(test) ? test : test + " as a repeat");
            nowNs += Duration.ofSeconds(1).toNanos();
            boolean fails = failing.contains(test);
            queue.settle(turn.get(), fails ? Set.of() : Set.of(test), fails ? Set.of(test) : Set.of());
        }
        return executed;
    }
}
