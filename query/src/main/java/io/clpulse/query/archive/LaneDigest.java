package io.clpulse.query.archive;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * What a lane's window says when no text is searched for: the first tests of each class but stable, and the first series.
 * Of one that is read back, only the items that are used are parsed.
 */
record LaneDigest(
        TestClasses.Tally tally,
        Map<TestClass, List<ClassifiedTest>> tests,
        Found<LaneSeries> series,
        List<Run> window) {
    static final List<TestClass> CLASSES = List.of(TestClass.FLAKY, TestClass.BROKEN, TestClass.FIXED);
    static final int MOST_TESTS = 1000;
    static final int MOST_SERIES = 128;

    /** The first part. The lists follow it, an item in each part. */
    private record Heading(TestClasses.Tally tally, long allSeries, List<Integer> lengths) {}

    static LaneDigest of(LaneWindow window) {
        TestClasses classes = new TestClasses(window, false, null);
        Map<TestClass, List<ClassifiedTest>> tests = new EnumMap<>(TestClass.class);
        CLASSES.forEach(testClass -> tests.put(testClass, classes.first(List.of(testClass), MOST_TESTS)));
        return new LaneDigest(
                classes.tally(), tests, Trends.first(window, null, MOST_SERIES, series -> true), window.shown());
    }

    static LaneDigest fromParts(List<byte[]> parts) {
        Heading heading = DigestJson.read(parts.get(0), Heading.class);
        List<List<byte[]>> sections = new ArrayList<>();
        int from = 1;
        for (int length : heading.lengths()) {
            sections.add(List.copyOf(parts.subList(from, from + length)));
            from += length;
        }
        Iterator<List<byte[]>> section = sections.iterator();
        Map<TestClass, List<ClassifiedTest>> tests = new EnumMap<>(TestClass.class);
        CLASSES.forEach(testClass -> tests.put(testClass, DigestJson.readAsUsed(section.next(), ClassifiedTest.class)));
        return new LaneDigest(
                heading.tally(),
                tests,
                new Found<>(DigestJson.readAsUsed(section.next(), LaneSeries.class), heading.allSeries()),
                DigestJson.readAsUsed(section.next(), Run.class));
    }

    List<byte[]> toParts() {
        List<List<?>> sections = new ArrayList<>();
        CLASSES.forEach(testClass -> sections.add(testsOf(testClass)));
        sections.add(series.listed());
        sections.add(window);
        List<byte[]> parts = new ArrayList<>();
        parts.add(DigestJson.write(new Heading(
                tally, series.total(), sections.stream().map(List::size).toList())));
        sections.forEach(items -> items.forEach(item -> parts.add(DigestJson.write(item))));
        return parts;
    }

    List<ClassifiedTest> testsOf(TestClass testClass) {
        return tests.getOrDefault(testClass, List.of());
    }
}
