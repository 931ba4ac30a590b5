package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class LiveLogTest {
    private final CollectingSink sink = new CollectingSink();

    @ParameterizedTest
    @FieldSource("io.clpulse.ingest.read.ReaderPropertiesTest#HARNESS_LOGS")
    void outputFedByteByByteGivesTheStatusesOfItsFile(String sample) {
        LiveLog log = new LiveLog(sink, List.of("./suite"));
        byte[] bytes = Read.sample(sample).getBytes(UTF_8);

        for (int index = 0; index < bytes.length; index++) {
            log.accept(bytes, index, 1);
        }

        Ending ending = log.finish();
        assertThat(new Read(log.format().orElseThrow(), ending, sink).verdicts())
                .isEqualTo(Read.ofSample(sample).verdicts());
    }

    @Test
    void unknownProgramGivesNothingWhateverItPrints() {
        LiveLog log = new LiveLog(sink, List.of("./peak"));

        feed(log, "float...\nfloat,Pass,1\n\0" + "x".repeat(Limits.LINE_BYTES + 1));
        log.finish();

        assertThat(log.format()).isEmpty();
        assertThat(sink.all(Object.class)).isEmpty();
        assertThat(sink.info()).isEqualTo(new RunInfo());
    }

    @Test
    void commandNamesTheSuiteOrThePiglitTest() {
        feed(
                new LiveLog(sink, List.of("bin/cl-program-tester", "/p/tests/cl/program/execute/add.cl")),
                Read.sample("piglit.log"));
        CollectingSink ofGtest = new CollectingSink();
        feed(new LiveLog(ofGtest, List.of("build/buffer_tests")), Read.sample("gtest.log"));

        assertThat(sink.all(Verdict.class)).extracting(Verdict::getTest).containsOnly("program@execute@add");
        assertThat(ofGtest.info().getSuite()).isEqualTo("buffer_tests");
    }

    @Test
    void verdictThatWaitsForLaterLinesKeepsItsOwnOffset() {
        String before = "Requesting GPU device based on command line\none...\n";
        List<Long> offsets = new ArrayList<>();
        LiveLog[] log = new LiveLog[1];
        log[0] = new LiveLog(
                new RunSink() {
                    @Override
                    public void describe(RunInfo facts) {}

                    @Override
                    public void emit(SpecificRecord payload) {
                        if (payload instanceof Verdict) {
                            offsets.add(log[0].lineStart());
                        }
                    }
                },
                List.of("./test_basic"));

        feed(log[0], before + "one passed\n");
        assertThat(log[0].settled()).isEqualTo(before.length());
        feed(log[0], "two...\n");

        assertThat(offsets).containsExactly((long) before.length());
        assertThat(log[0].settled()).isEqualTo((before + "one passed\ntwo...\n").length());
    }

    private static void feed(LiveLog log, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        log.accept(bytes, 0, bytes.length);
    }
}
