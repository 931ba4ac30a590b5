package io.clpulse.executor.wrap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The executions that are still owed, and the next process's share of them. */
final class OwedExecutions {
    /** Linux allows 128 KB for one argument. */
    private static final int MAX_NAME_CHARACTERS = 32_000;

    private final Map<String, Integer> owed = new LinkedHashMap<>();

    record Batch(List<String> tests, int times) {}

    OwedExecutions(Collection<String> tests, int times) {
        tests.forEach(test -> owed.put(test, times));
    }

    boolean isEmpty() {
        return owed.isEmpty();
    }

    List<String> tests() {
        return List.copyOf(owed.keySet());
    }

    /** Takes executions by test. Returns whether any of them was owed. */
    boolean settle(Map<String, Integer> executions) {
        boolean any = !Collections.disjoint(owed.keySet(), executions.keySet());
        executions.forEach(
                (test, count) -> owed.computeIfPresent(test, (key, left) -> left > count ? left - count : null));
        return any;
    }

    void drop(List<String> tests) {
        tests.forEach(owed::remove);
    }

    /**
     * The tests that are furthest behind, as often as lets them catch up.
     *
     * @param oneFixture takes only the first of them and those that share its set-up
     */
    Batch next(boolean oneFixture) {
        int most = Collections.max(owed.values());
        int others = owed.values().stream()
                .filter(left -> left < most)
                .max(Integer::compare)
                .orElse(0);
        List<String> tests = new ArrayList<>();
        int characters = 0;
        for (Map.Entry<String, Integer> entry : owed.entrySet()) {
            String test = entry.getKey();
            boolean fits = tests.isEmpty()
                    || (characters < MAX_NAME_CHARACTERS
                            && (!oneFixture || fixture(test).equals(fixture(tests.get(0)))));
            if (entry.getValue() == most && fits) {
                tests.add(test);
                characters += test.length() + 1;
            }
        }
        return new Batch(tests, most - others);
    }

    static String fixture(String test) {
        int dot = test.indexOf('.');
        return dot < 0 ? test : test.substring(0, dot);
    }
}
