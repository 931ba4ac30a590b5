package io.clpulse.executor.source;

import java.util.Set;
import java.util.stream.Collectors;

/**
 * When an entry may start, in CTest's terms. A reader refuses a plan whose entries wait for each other.
 *
 * @param serial nothing runs beside it
 * @param locks it runs beside no entry that holds one of these
 * @param processors the jobs that it takes up; all of them if there are fewer
 * @param after entries that end first, however they end, if they run at all
 * @param cost the higher starts first, where no duration is known; 0 if the source gives none
 */
public record Ordering(
        boolean serial, Set<String> locks, int processors, Set<String> after, Fixtures fixtures, double cost) {
    public static final Ordering FREE = new Ordering(false, Set.of(), 1, Set.of(), Fixtures.NONE, 0);
    public static final Ordering SERIAL = new Ordering(true, Set.of(), 1, Set.of(), Fixtures.NONE, 0);

    /**
     * An entry that requires a fixture brings those that set it up and clean it into any selection. It runs between
     * them, and is {@code not_run} if a set-up failed. Cleaning runs whatever failed.
     */
    public record Fixtures(Set<String> setsUp, Set<String> cleans, Set<String> requires) {
        public static final Fixtures NONE = new Fixtures(Set.of(), Set.of(), Set.of());
    }

    Ordering within(String prefix, String scope) {
        Fixtures scoped = new Fixtures(
                prefixed(scope, fixtures.setsUp()),
                prefixed(scope, fixtures.cleans()),
                prefixed(scope, fixtures.requires()));
        return new Ordering(serial, locks, processors, prefixed(prefix, after), scoped, cost);
    }

    private static Set<String> prefixed(String prefix, Set<String> names) {
        return names.stream().map(name -> prefix + name).collect(Collectors.toUnmodifiableSet());
    }
}
