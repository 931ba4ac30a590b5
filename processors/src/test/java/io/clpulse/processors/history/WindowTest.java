package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WindowTest {
    @Test
    void whichRunsStayDoesNotDependOnTheOrderTheyCameIn() {
        Random random = new Random(1);
        for (int round = 0; round < 10; round++) {
            int largest = round % 2 == 0 ? 10 : 200_000;
            List<LaneRun> runs = new ArrayList<>();
            for (long position = 0; position < 400; position++) {
                RunInfo info = new RunInfo();
                info.setPosition(position);
                info.setSelection(random.nextInt(3) == 0 ? "shard" : null);
                runs.add(new LaneRun(
                        "run-" + position,
                        info,
                        Instant.EPOCH,
                        Ending.COMPLETED,
                        false,
                        false,
                        random.nextInt(largest)));
            }
            Collections.shuffle(runs, random);
            Window runByRun = new Window(List.of());
            for (LaneRun run : runs) {
                if (runByRun.hasRoomFor(run)) {
                    runByRun.add(run, new FinishedRun(run, null, List.of(), List.of()));
                }
            }

            assertThat(runByRun.runs()).hasSizeBetween(30, 300).isEqualTo(new Window(runs).runs());
            assertThat(runByRun.track(Subject.OUTSIDE_TESTS).size())
                    .isEqualTo(runByRun.runs().size());
        }
    }
}
