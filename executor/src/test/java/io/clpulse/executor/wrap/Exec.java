package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Verdict;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a command as exec does, and keeps the run in memory. */
public final class Exec {
    private int repeat = 1;
    private int retries;
    private RerunPolicy reruns = RerunPolicy.OFF;
    private @Nullable Duration timeout = Duration.ofMinutes(2);
    private boolean traced = true;
    private Expectations expectations = Expectations.NONE;
    private Predicate<String> cancelAt = output -> false;

    public record Run(CollectingSink sink, Ending ending, String output) {
        public Outcome outcome() {
            return sink.outcome(ending);
        }

        public List<Launch> launches() {
            return sink.all(Launch.class);
        }

        /** Each as in "Suite.Name#2 pass", with "retry" after a retry. Leaves out subtests and disabled tests. */
        public List<String> verdicts() {
            return sink.all(Verdict.class).stream()
                    .filter(verdict ->
                            verdict.getSubtest() == null && !verdict.getTest().contains("DISABLED_"))
                    .map(verdict -> "%s#%d %s%s"
                            .formatted(
                                    verdict.getTest(),
                                    verdict.getIteration(),
                                    Names.of(verdict.getStatus()),
                                    verdict.getRetry() ? " retry" : ""))
                    .toList();
        }

        public Verdict verdict(String test) {
            return sink.all(Verdict.class).stream()
                    .filter(verdict -> verdict.getTest().equals(test))
                    .findFirst()
                    .orElseThrow();
        }

        public List<String> notices() {
            return sink.all(Notice.class).stream().map(Notice::getMessage).toList();
        }
    }

    Exec repeat(int times) {
        repeat = times;
        return this;
    }

    Exec retry(int times) {
        retries = times;
        return this;
    }

    Exec rerunning(RerunPolicy policy) {
        reruns = policy;
        return this;
    }

    Exec timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    public Exec untraced() {
        traced = false;
        return this;
    }

    Exec expecting(Expectations given) {
        expectations = given;
        return this;
    }

    Exec cancelledAt(String text) {
        cancelAt = output -> output.contains(text);
        return this;
    }

    public Run run(String... command) throws InterruptedException {
        return run(Program.of(List.of(command)));
    }

    Run run(Program program) throws InterruptedException {
        return run(program, sink -> sink);
    }

    Run run(Program program, UnaryOperator<RunSink> between) throws InterruptedException {
        CollectingSink sink = new CollectingSink();
        ByteArrayOutputStream echo = new ByteArrayOutputStream();
        sink.describe(program.defaults());
        Ending ending = Wrapper.run(
                program,
                new ExecSettings(repeat, retries, timeout, traced, expectations, reruns),
                between.apply(expectations.apply(sink)),
                echo,
                () -> cancelAt.test(echo.toString(UTF_8)));
        return new Run(sink, ending, echo.toString(UTF_8));
    }
}
