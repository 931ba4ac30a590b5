package io.clpulse.storage;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.storage.tables.AmendmentLog.AmendedRun;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs whose ids follow no order, on days that come in no order. Some cross midnight, and some end twice. */
final class RandomLab {
    static final List<Lane> LANES = List.of(
            new Lane("blas", "gpu"), new Lane("blas", "it's"), new Lane("fft", "gpu"), new Lane("unknown", "unknown"));

    private static final List<String> ID_STARTS = List.of("", "'", "\0", "é \uD83D\uDE00", "%s", "$1");
    private static final int DAYS = 6;

    private final Archive archive;
    private final Random random;
    private final List<String> runIds = new ArrayList<>();
    private long lastSeq;

    record Run(String id, Lane lane, int tests) {}

    RandomLab(Archive archive, Random random) {
        this.archive = archive;
        this.random = random;
    }

    Archive archive() {
        return archive;
    }

    Lane anyLane() {
        return any(LANES);
    }

    /** The newest run, some others, and one that does not exist. */
    List<String> someRunIds() {
        return Stream.concat(
                        Stream.of("absent", runIds.get(runIds.size() - 1)),
                        runIds.stream().filter(id -> random.nextInt(4) == 0))
                .toList();
    }

    void addRuns(int count) {
        List<Run> runs = new ArrayList<>();
        if (!runIds.isEmpty() && random.nextInt(3) == 0) {
            runs.add(new Run(any(runIds), anyLane(), 2));
        }
        for (int run = 0; run < count; run++) {
            String id = any(ID_STARTS) + Long.toHexString(random.nextLong());
            runIds.add(id);
            runs.add(new Run(id, anyLane(), random.nextInt(4) == 0 ? 5000 : 3));
        }
        store(random.nextInt(DAYS), runs);
    }

    /** Relabels a run, or removes it. */
    void amend() {
        AmendedRun run = new AmendedRun(
                any(runIds.subList(0, runIds.size() - 1)), anyLane(), labels(anyLane()), random.nextInt(4) == 0);
        archive.amendments().append(archive.amendments().latest() + 1, List.of(run));
    }

    void pruneLaunches() {
        archive.prune(
                new Retention(Set.of("launches"), LocalDate.ofInstant(timeOf(2), ZoneOffset.UTC), labels -> false));
    }

    void store(int day, List<Run> runs) {
        List<byte[]> events = new ArrayList<>();
        List<byte[]> summaries = new ArrayList<>();
        List<byte[]> judgements = new ArrayList<>();
        for (Run run : runs) {
            Instant end = timeOf(run.tests < 10 && random.nextInt(3) == 0 ? day + 1 : day);
            events.add(Records.event(run.id, ++lastSeq, timeOf(day), Records.launch(lastSeq)));
            events.add(Records.event(run.id, ++lastSeq, end, Records.launch(lastSeq)));
            long version = RunVersions.endedAt(lastSeq);
            String[] tests =
                    IntStream.range(0, run.tests).mapToObj(test -> "t" + test).toArray(String[]::new);
            RunSummary closing = Records.run(Outcome.FAILED);
            closing.setInfo(labels(run.lane));
            summaries.add(
                    Codec.summaries().encode(new Summary(run.id, version, 0, 2, timeOf(day), Records.tests(tests))));
            summaries.add(Codec.summaries().encode(new Summary(run.id, version, 1, 2, end, closing)));
            Alert alert = Records.alert("alert" + lastSeq, 1, AlertState.OPEN, "t0", "t1");
            alert.setSuite(run.lane.suite());
            alert.setDevice(run.lane.device());
            judgements.add(Records.judgement(run.id, version, end, alert));
            judgements.add(Records.judgement(run.id, version, end, new RunJudged(1, List.of())));
        }
        Records.store(archive, Topic.EVENTS, events.toArray(byte[][]::new));
        Records.store(archive, Topic.SUMMARIES, summaries.toArray(byte[][]::new));
        Records.store(archive, Topic.ALERTS, judgements.toArray(byte[][]::new));
    }

    private static Instant timeOf(int day) {
        return Records.TIME.plus(Duration.ofDays(day));
    }

    private static RunInfo labels(Lane lane) {
        RunInfo info = new RunInfo();
        if (!lane.suite().equals("unknown")) {
            info.setSuite(lane.suite());
            info.setDevice(lane.device());
        }
        return info;
    }

    private <T> T any(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
