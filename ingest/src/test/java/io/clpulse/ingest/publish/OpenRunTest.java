package io.clpulse.ingest.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.EnvironmentException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OpenRunTest {
    private final SteppedClock clock = new SteppedClock();
    private final FakeLog log = new FakeLog();
    private final RunInfo labels = new RunInfo();

    @Test
    void eventsFromManyThreadsAreNumberedWithoutAGap() {
        OpenRun run = start();
        IntStream.range(0, 5000).parallel().forEach(index -> run.emit(Payloads.launch("add", null, 1, "marker")));

        assertThat(log.events)
                .extracting(Event::getSeq)
                .isEqualTo(LongStream.rangeClosed(0, 5000).boxed().toList());
    }

    @Test
    void firstEndingStandsAndNothingFollowsIt() {
        OpenRun run = start();
        run.finish(Ending.INTERRUPTED);
        run.emit(Payloads.verdict("add", null, 1, Status.PASS));
        run.finish(Ending.COMPLETED);

        assertThat(log.events)
                .hasSize(2)
                .last()
                .extracting(Event::getPayload)
                .isEqualTo(new RunFinished(Ending.INTERRUPTED));
        assertThat(log.closed).isTrue();
    }

    @Test
    void onlyAQuietRunBeats() {
        OpenRun run = start();
        run.keepAlive();
        clock.advance(OpenRun.HEARTBEAT_INTERVAL);
        run.keepAlive();
        run.keepAlive();

        assertThat(log.events).hasSize(2).last().extracting(Event::getPayload).isInstanceOf(Heartbeat.class);
    }

    @Test
    void labelsOutrankWhatIsLearntLater() {
        labels.setDevice("mine");
        OpenRun run = start();
        RunInfo facts = new RunInfo();
        facts.setDevice("detected");
        facts.setSuite("cts");
        run.describe(facts);

        assertThat(Lane.of(run.info())).isEqualTo(new Lane("cts", "mine"));
    }

    @Test
    void runThatLostAnEventCannotBeCompleted() {
        OpenRun run = start();
        log.full = true;
        assertThatThrownBy(() -> run.emit(Payloads.verdict("add", null, 1, Status.FAIL)))
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContaining("No space left");
        log.full = false;

        assertThatThrownBy(() -> run.finish(Ending.COMPLETED)).isInstanceOf(EnvironmentException.class);
        assertThat(log.events).hasSize(1);
        assertThat(log.closed).isTrue();
    }

    @Test
    void namesThatDifferOnlyPastTheLimitStayDistinct() {
        OpenRun run = start();
        String stem = "x".repeat(1_000_000);
        run.emit(Payloads.verdict(stem + "a", null, 1, Status.FAIL));
        run.emit(Payloads.verdict(stem + "b", null, 1, Status.PASS));

        assertThat(log.events.subList(1, 3))
                .extracting(event -> ((Verdict) event.getPayload()).getTest())
                .doesNotHaveDuplicates()
                .allMatch(name -> name.length() == TextLimits.NAME_CHARS);
    }

    private OpenRun start() {
        OpenRun run = new OpenRun("run", labels, new RunInfo(), log, clock, event -> {});
        run.start();
        return run;
    }

    private static final class FakeLog implements EventLog {
        private final List<Event> events = new ArrayList<>();
        private boolean full;
        private boolean closed;

        @Override
        public Path file() {
            return Path.of("run.spool");
        }

        @Override
        public void append(Event event) throws IOException {
            if (full) {
                throw new IOException("No space left on device");
            }
            events.add(event);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {
            closed = true;
        }
    }
}
