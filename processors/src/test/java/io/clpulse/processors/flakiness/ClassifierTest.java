package io.clpulse.processors.flakiness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifierTest {
    /** A character is a run: passed, Failed, G failed with another cause, Mixed, all Retries failed, passed on the Same build, or no result. */
    @ParameterizedTest
    @CsvSource({
        "ppp, STABLE, 0",
        "---, STABLE, 0",
        "F, BROKEN, 0",
        "pppF, BROKEN, 3",
        "ppF-F, BROKEN, 2",
        "ppFFFpp, FIXED, 5",
        "ppFpp, FIXED, 3",
        "ppFFFppF, BROKEN, 7",
        "M, FLAKY, 0",
        "ppFS, FLAKY, 2",
        "ppFppFp, FLAKY, 2",
        "pMpF, FLAKY, 1",
        "pMpR, BROKEN, 3",
        "pMpRpR, FLAKY, 1",
        "ppFppG, BROKEN, 5",
        "ppFppGp, FIXED, 6",
        "ppFppFppG, BROKEN, 8",
        "ppFppFppGp, FLAKY, 2",
        "ppFFGG, BROKEN, 4",
        "MMMMFFFFFFFFFF, BROKEN, 4",
    })
    void aHistoryHasItsClassAndItsStart(String history, TestClass expected, int since) {
        Classification found = Classification.of(
                history.chars().mapToObj(ClassifierTest::tally).toList());

        assertThat(found.testClass()).isEqualTo(expected);
        assertThat(found.since()).isEqualTo(since);
    }

    @Test
    void aFlakeThatPassesForLongEnoughIsFixed() {
        Classifier classifier = new Classifier();
        classifier.add(executions(10, 10));
        classifier.add(executions(3, 0));
        assertThat(classifier.classification().testClass()).isEqualTo(TestClass.FLAKY);

        classifier.add(executions(50, 0));
        assertThat(classifier.classification().testClass()).isEqualTo(TestClass.FIXED);
    }

    @Test
    void noHistoryKeepsTheFlakyLabelThroughTenFailedRuns() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            Classifier classifier = new Classifier();
            random.ints(random.nextInt(60), 0, 6).forEach(kind -> classifier.add(tally("pFMRS-".charAt(kind))));
            IntStream.range(0, 10).forEach(run -> classifier.add(tally('F')));

            assertThat(classifier.classification().testClass()).isEqualTo(TestClass.BROKEN);
        }
    }

    @Test
    void aRateExplainsWhatItsOwnDrawsGiveAndNotFiveTimesAsMany() {
        Random random = new Random(1);
        int falselyRefused = 0;
        for (int round = 0; round < 1000; round++) {
            Classifier classifier = new Classifier();
            for (int run = 0; run < 20; run++) {
                classifier.add(draw(random, 0.1));
            }
            Executions same = draw(random, 0.1);
            falselyRefused += classifier.explains(same.failures(), same.passes()) ? 0 : 1;
            assertThat(classifier.explains(25, 25)).isFalse();
            assertThat(classifier.explains(0, 50)).isTrue();
        }
        assertThat(falselyRefused).isLessThanOrEqualTo(4);
    }

    private static Executions draw(Random random, double rate) {
        int failures = (int) random.doubles(50).filter(draw -> draw < rate).count();
        return executions(50 - failures, failures);
    }

    private static Executions executions(int passes, int failures) {
        return new Executions(passes, failures, false, false, failures > 0 ? Set.of(1L) : Set.of());
    }

    private static Executions tally(int run) {
        return switch (run) {
            case 'p' -> executions(1, 0);
            case 'F' -> executions(0, 1);
            case 'G' -> new Executions(0, 1, false, false, Set.of(2L));
            case 'M' -> executions(1, 1);
            case 'R' -> new Executions(0, 3, true, false, Set.of(1L));
            case 'S' -> new Executions(1, 0, false, true, Set.of());
            default -> executions(0, 0);
        };
    }
}
