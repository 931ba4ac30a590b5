package io.clpulse.executor.schedule;

import io.clpulse.executor.source.Ordering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which works wait for which, by CTest's rules for dependencies and fixtures. */
public final class Precedence {
    private final Map<String, Work> byName = new HashMap<>();
    private final Map<String, List<Work>> setters = new HashMap<>();
    private final Map<String, List<Work>> users = new HashMap<>();
    private final Map<String, List<Work>> cleaners = new HashMap<>();

    public Precedence(Collection<? extends Work> works) {
        for (Work work : works) {
            byName.put(work.name(), work);
            Ordering.Fixtures fixtures = work.ordering().fixtures();
            index(setters, fixtures.setsUp(), work);
            index(users, fixtures.requires(), work);
            index(cleaners, fixtures.cleans(), work);
        }
    }

    /** These works, and all that set up or clean a fixture which one of the result requires. */
    public Set<Work> withFixtures(Collection<? extends Work> chosen) {
        Set<Work> all = new LinkedHashSet<>(chosen);
        Deque<Work> unread = new ArrayDeque<>(chosen);
        while (!unread.isEmpty()) {
            Set<String> required = unread.remove().ordering().fixtures().requires();
            Stream.concat(of(setters, required), of(cleaners, required))
                    .filter(all::add)
                    .forEach(unread::add);
        }
        return all;
    }

    /** The works that must have gone well. */
    List<Work> setUpsOf(Work work) {
        return of(setters, work.ordering().fixtures().requires())
                .filter(other -> !other.equals(work))
                .toList();
    }

    /** The works that must have ended. */
    Set<Work> before(Work work) {
        Set<Work> earlier = new LinkedHashSet<>(setUpsOf(work));
        Set<String> cleaned = work.ordering().fixtures().cleans();
        Stream.concat(of(setters, cleaned), of(users, cleaned)).forEach(earlier::add);
        work.ordering().after().stream().filter(byName::containsKey).forEach(name -> earlier.add(byName.get(name)));
        earlier.remove(work);
        return earlier;
    }

    /** These works, each after those of them that it waits for. */
    List<Work> inOrder(Collection<Work> works) {
        Set<Work> left = new LinkedHashSet<>(works);
        List<Work> order = new ArrayList<>();
        while (!left.isEmpty()) {
            Work next = left.stream()
                    .filter(work -> before(work).stream().noneMatch(left::contains))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("works wait for each other"));
            left.remove(next);
            order.add(next);
        }
        return order;
    }

    private static void index(Map<String, List<Work>> byFixture, Set<String> fixtures, Work work) {
        fixtures.forEach(fixture ->
                byFixture.computeIfAbsent(fixture, key -> new ArrayList<>()).add(work));
    }

    private static Stream<Work> of(Map<String, List<Work>> byFixture, Set<String> fixtures) {
        return fixtures.stream().flatMap(fixture -> byFixture.getOrDefault(fixture, List.of()).stream());
    }
}
