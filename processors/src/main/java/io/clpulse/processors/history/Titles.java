package io.clpulse.processors.history;

import static java.util.Objects.requireNonNull;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.FindingKind;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The line that says what an alert or a finding is about. */
final class Titles {
    static final String RUN_LOST = "A run was lost before its end";

    private static final int LONGEST_LINE = 120;
    private static final int MOST_NAMES = 3;

    private Titles() {}

    /** @param unseen the tests have no earlier result to be compared with */
    static String of(AlertKind kind, Cause cause, Collection<AffectedTest> tests, boolean unseen) {
        boolean one = tests.size() == 1;
        String is = one ? " is " : " are ";
        String why = cause.detail() == null || cause.equals(Cause.VARIOUS) ? "" : ": " + oneLine(cause.detail());
        return switch (kind) {
            case NEW_FAILURE -> {
                if (cause.equals(Cause.UNEXPECTED_PASS)) {
                    yield who(tests) + " passed, though the baseline expects a failure";
                }
                yield who(tests)
                        + (unseen ? " failed, with no history to compare with" : " started failing")
                        + found(tests)
                        + why;
            }
            case NEW_FLAKE -> who(tests) + is + "flaky" + found(tests) + why;
            case MISSING_TESTS -> who(tests) + is + (cause.equals(Cause.SKIPPED) ? "newly skipped" : "missing");
            case SLOWDOWN -> who(tests) + is + change(tests) + " slower" + why;
            case SPEEDUP -> who(tests) + is + change(tests) + " faster";
            case DEVICE_SLOWDOWN -> "Most of the lane is slower: " + who(tests) + " by " + change(tests);
            case FALLBACK -> fallback(tests) + (cause.equals(Cause.VARIOUS) ? ", for several causes" : why);
            case RUN_LOST -> RUN_LOST;
            case UNPLACED_RUN -> "A run with no clear place in its lane failed: " + who(tests);
        };
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    static String oneLine(String text) {
        String line = text.strip().replaceAll("[\\s\\p{Cc}]+", " ");
        return line.codePointCount(0, line.length()) <= LONGEST_LINE
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_LINE)) + "...";
    }

    private static String fallback(Collection<AffectedTest> tests) {
        List<String> kernels = tests.stream()
                .flatMap(test -> FallbackCheck.kernelsOf(test).stream())
                .distinct()
                .sorted()
                .toList();
        if (kernels.isEmpty()) {
            return "The run passes without the device that its suite used";
        }
        return "%s without %s %s"
                .formatted(
                        who(tests) + (tests.size() == 1 ? " passes" : " pass"),
                        kernels.size() == 1 ? "kernel" : "kernels",
                        some(kernels));
    }

    /** Launches that were found innocent are no news for a title. */
    private static String found(Collection<AffectedTest> tests) {
        List<String> findings = tests.stream()
                .filter(test -> test.getFinding() != null && !test.getFinding().equals(Names.of(FindingKind.NONE)))
                .map(test -> test.getFinding() + (test.getKernel() == null ? "" : " in kernel " + test.getKernel()))
                .distinct()
                .sorted()
                .toList();
        return findings.isEmpty() ? "" : " (" + some(findings) + ")";
    }

    private static String some(List<String> names) {
        String first = oneLine(String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES))));
        return names.size() > MOST_NAMES ? first + " and " + (names.size() - MOST_NAMES) + " more" : first;
    }

    private static String who(Collection<AffectedTest> tests) {
        AffectedTest first = tests.iterator().next();
        if (tests.size() == 1) {
            Subject subject = Subject.of(first);
            return subject.equals(Subject.OUTSIDE_TESTS) ? "Something outside the tests" : oneLine(subject.label());
        }
        if (first.getSeries() != null) {
            return tests.size() + " timing series";
        }
        long subtests = tests.stream().filter(test -> test.getSubtest() != null).count();
        if (subtests == 0 || subtests == tests.size()) {
            return count(tests.size(), subtests == 0 ? "test" : "subtest");
        }
        return count(tests.size() - subtests, "test") + " and " + count(subtests, "subtest");
    }

    /** By how much the larger value exceeds the smaller: from the least of the series to the most. */
    private static String change(Collection<AffectedTest> series) {
        double[] ratios = series.stream()
                .mapToDouble(one -> requireNonNull(one.getAfter()) / requireNonNull(one.getBefore()))
                .map(ratio -> Math.max(ratio, 1 / ratio))
                .sorted()
                .toArray();
        String least = String.format(Locale.ROOT, "%.0f%%", 100 * (ratios[0] - 1));
        String most = String.format(Locale.ROOT, "%.0f%%", 100 * (ratios[ratios.length - 1] - 1));
        return least.equals(most) ? least : least + " to " + most;
    }
}
