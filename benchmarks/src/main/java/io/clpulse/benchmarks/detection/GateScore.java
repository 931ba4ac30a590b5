package io.clpulse.benchmarks.detection;

import io.clpulse.processors.timing.Suspect;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.RunJudged;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Proposes changes before each run of a recording, some of them slower, and counts those that the gate stops. */
final class GateScore {
    private static final int FIRST_RUN = 40;
    private static final int UPLOADS = 3;

    private final boolean reruns;
    private final int longestWait;
    private int trials;
    private int unchanged;
    private int byAFifth;
    private int byHalf;
    private int wholeLane;
    private int rerunTests;

    /**
     * @param reruns suspects are rerun; else each change is uploaded three times, and any red run stops it
     * @param longestWait the most rows between a change's base and its first execution
     */
    GateScore(boolean reruns, int longestWait) {
        this.reruns = reruns;
        this.longestWait = longestWait;
    }

    void play(Recording recording, Random random) {
        List<String> names = recording.series();
        JudgedLane lane = new JudgedLane(names);
        for (int run = 0; run + longestWait + Suspect.RERUNS < recording.runs().size(); run++) {
            if (run >= FIRST_RUN) {
                int first = run + random.nextInt(longestWait + 1);
                List<double[]> rows = recording.runs().subList(first, first + 1 + Suspect.RERUNS);
                int slowed = random.nextInt(names.size());
                String name = names.get(slowed) + ":";
                int rerunBefore = lane.rerunTests();
                unchanged += stops(lane, rows, column -> 1, "");
                rerunTests += lane.rerunTests() - rerunBefore;
                byAFifth += stops(lane, rows, column -> column == slowed ? 1.2 : 1, name);
                byHalf += stops(lane, rows, column -> column == slowed ? 1.5 : 1, name);
                wholeLane += stops(lane, rows, column -> 1.5, "");
                trials++;
            }
            lane.judge(run, recording.runs().get(run));
        }
    }

    /** 1 if a regression names a series that begins so, else 0. */
    private int stops(JudgedLane lane, List<double[]> rows, IntToDoubleFunction slowness, String name) {
        List<double[]> times = rows.stream()
                .map(row -> IntStream.range(0, row.length)
                        .mapToDouble(column -> row[column] * slowness.applyAsDouble(column))
                        .toArray())
                .toList();
        List<RunJudged> judgements = reruns ? List.of(lane.gate(times)) : lane.upload(times.subList(0, UPLOADS));
        boolean stopped = judgements.stream()
                .flatMap(judged -> judged.getFindings().stream())
                .filter(Finding::getRegression)
                .flatMap(finding -> finding.getTests().stream())
                .anyMatch(series -> series.startsWith(name));
        return stopped ? 1 : 0;
    }

    @Override
    public String toString() {
        return "red for %d of %d unchanged (%.2f%%); caught %.1f%% of 20%%, %.1f%% of 50%%, %.1f%% of a whole lane's 50%%; %.1f tests rerun"
                .formatted(
                        unchanged,
                        trials,
                        100.0 * unchanged / trials,
                        100.0 * byAFifth / trials,
                        100.0 * byHalf / trials,
                        100.0 * wholeLane / trials,
                        (double) rerunTests / trials);
    }
}
