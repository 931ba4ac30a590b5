package io.clpulse.benchmarks.detection;

import static java.util.Objects.requireNonNull;

import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Puts lasting steps into recordings, and counts what the alerts say about them. */
final class Score {
    private static final int SLOWED_SERIES = 6;
    private static final int FIRST_STEP_RUN = 40;
    private static final int RUNS_AFTER_LAST_STEP = 20;
    private static final int LONGEST_DELAY = 16;
    private static final int LARGEST_MISPLACEMENT = 5;

    private final double stepInNoises;
    private final double smallestStep;
    private final List<Integer> delays = new ArrayList<>();
    private int histories;
    private int series;
    private int exact;
    private int spanned;
    private int falseAlerts;
    private int deviceAlerts;

    Score(double stepInNoises, double smallestStep) {
        this.stepInNoises = stepInNoises;
        this.smallestStep = smallestStep;
    }

    void play(Recording recording, Random random) {
        List<String> names = recording.series();
        List<String> shuffled = new ArrayList<>(names);
        Collections.shuffle(shuffled, random);
        Map<String, Integer> steps = new HashMap<>();
        shuffled.subList(0, SLOWED_SERIES)
                .forEach(name -> steps.put(
                        name, random.nextInt(FIRST_STEP_RUN, recording.runs().size() - RUNS_AFTER_LAST_STEP)));
        Map<String, Integer> unfound = new HashMap<>(steps);
        double[] factors = new double[names.size()];
        JudgedLane lane = new JudgedLane(names);
        Map<String, Alert> finders = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (int run = 0; run < recording.runs().size(); run++) {
            double[] times = recording.runs().get(run).clone();
            for (int column = 0; column < times.length; column++) {
                if (steps.getOrDefault(names.get(column), -1) == run) {
                    factors[column] = Math.max(smallestStep, stepInNoises * recording.noise(column));
                }
                times[column] *= Math.exp(factors[column]);
            }
            for (Alert alert : lane.judge(run, times)) {
                count(alert, run, unfound, seen, finders);
            }
        }
        finders.forEach((name, alert) -> date(alert, requireNonNull(steps.get(name))));
        histories++;
        series += names.size();
    }

    /** A series counts from the run in which it joins an alert. */
    private void count(
            Alert alert, int run, Map<String, Integer> unfound, Set<String> seen, Map<String, Alert> finders) {
        finders.replaceAll((name, old) -> old.getAlertId().equals(alert.getAlertId()) ? alert : old);
        if (alert.getKind() == AlertKind.DEVICE_SLOWDOWN) {
            deviceAlerts += alert.getVersion() == 1 ? 1 : 0;
        } else if (alert.getKind() == AlertKind.SLOWDOWN) {
            for (AffectedTest test : alert.getTests()) {
                if (!seen.add(alert.getAlertId() + test.getTest())) {
                    continue;
                }
                Integer step = unfound.get(test.getTest());
                if (step != null
                        && run >= step
                        && run < step + LONGEST_DELAY
                        && Math.abs(requireNonNull(alert.getFirstBad().getPosition()) - step) <= LARGEST_MISPLACEMENT) {
                    unfound.remove(test.getTest());
                    finders.put(test.getTest(), alert);
                    delays.add(run - step + 1);
                } else {
                    falseAlerts++;
                }
            }
        }
    }

    /** By the alert's last version. A range is not exact, though it ends in the right run. */
    private void date(Alert alert, int step) {
        long lastGood = requireNonNull(requireNonNull(alert.getLastGood()).getPosition());
        long firstBad = requireNonNull(alert.getFirstBad().getPosition());
        exact += lastGood == step - 1 && firstBad == step ? 1 : 0;
        spanned += lastGood < step && step <= firstBad ? 1 : 0;
    }

    @Override
    public String toString() {
        Collections.sort(delays);
        return "found %5.1f%% of %d after a median of %d runs; %.1f%% dated exactly, %.1f%% within the range; %.2f false alerts per 100 series; %.2f device alerts per history"
                .formatted(
                        100.0 * delays.size() / (SLOWED_SERIES * histories),
                        SLOWED_SERIES * histories,
                        delays.isEmpty() ? 0 : delays.get(delays.size() / 2),
                        100.0 * exact / (SLOWED_SERIES * histories),
                        100.0 * spanned / (SLOWED_SERIES * histories),
                        100.0 * falseAlerts / series,
                        (double) deviceAlerts / histories);
    }
}
