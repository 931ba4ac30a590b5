package io.clpulse.query.archive;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.archive.TestClasses.Tally;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one question about the classes of tests, lane by lane. */
final class LabClasses {
    private final Database database;
    private final Set<TestClass> classes;
    private final @Nullable String nameContains;
    private final int limit;
    private final Ranking<ClassifiedTest> ranking;
    private final List<Tally> tallies = new ArrayList<>();

    LabClasses(Database database, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        this.database = database;
        this.classes = classes;
        this.nameContains = nameContains;
        this.limit = limit;
        this.ranking = new Ranking<>(TestClasses.ORDER, limit);
    }

    ClassifiedTests in(Scope scope) {
        LaneDigests digests = new LaneDigests(database);
        if (nameContains == null && LaneDigest.CLASSES.containsAll(classes)) {
            digests.forEach(
                    scope,
                    (lane, digest) -> digest.ifPresentOrElse(
                            known -> add(lane, known), () -> add(LaneWindow.of(database, lane))));
        } else {
            digests.lanes(scope).forEach(lane -> add(LaneWindow.of(database, lane)));
        }
        return answer();
    }

    ClassifiedTests within(Run run) {
        add(LaneWindow.ofOneRun(database, run));
        return answer();
    }

    private void add(LaneWindow window) {
        TestClasses tests = new TestClasses(window, classes.contains(TestClass.STABLE), nameContains);
        tallies.add(tests.tally());
        ranking.offer(tests.first(classes, limit).stream());
    }

    private void add(Lane lane, LaneDigest digest) {
        tallies.add(digest.tally());
        for (TestClass testClass : classes) {
            int kept = digest.testsOf(testClass).size();
            boolean whole = kept == digest.tally().inClasses(List.of(testClass));
            ranking.offer(
                    digest.testsOf(testClass).stream(),
                    () -> whole || limit <= kept
                            ? Stream.empty()
                            : new TestClasses(LaneWindow.of(database, lane), false, null)
                                    .first(List.of(testClass), limit).stream().skip(kept));
        }
    }

    private ClassifiedTests answer() {
        return new ClassifiedTests(
                ranking.listed(),
                tallies.stream().mapToLong(tally -> tally.inClasses(classes)).sum(),
                tallies.stream().mapToLong(Tally::flakyTests).sum(),
                tallies.stream().mapToLong(Tally::brokenTests).sum(),
                tallies.stream().mapToLong(Tally::allTests).sum(),
                tallies.stream().mapToInt(Tally::runs).sum());
    }
}
