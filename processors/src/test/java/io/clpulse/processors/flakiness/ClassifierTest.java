package io.clpulse.processors.flakiness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifierTest {
    /** A character is a run: passed, Failed, Mixed, all Retries failed, passed on the Same build, or no result. */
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
        classifier.add(new RunTally(10, 10));
        classifier.add(new RunTally(3, 0));
        assertThat(classifier.classification().testClass()).isEqualTo(TestClass.FLAKY);

        classifier.add(new RunTally(50, 0));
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

    private static RunTally tally(int run) {
        return switch (run) {
            case 'p' -> new RunTally(1, 0);
            case 'F' -> new RunTally(0, 1);
            case 'M' -> new RunTally(1, 1);
            case 'R' -> new RunTally(0, 3, true, false);
            case 'S' -> new RunTally(1, 0, false, true);
            default -> new RunTally(0, 0);
        };
    }
}
