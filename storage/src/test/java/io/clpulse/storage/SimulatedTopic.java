package io.clpulse.storage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** One partition in each life of a topic, to which runs are sent, sent again from their start, and mixed with junk. */
final class SimulatedTopic {
    private final Random random;
    private final List<List<Entry>> lives = new ArrayList<>(List.of(new ArrayList<>()));
    private final int[] nextSeqs = new int[3];

    /** A value, and the row that it must become. */
    private record Entry(byte[] value, String row) {}

    SimulatedTopic(Random random) {
        this.random = random;
    }

    int lives() {
        return lives.size();
    }

    void recreate() {
        lives.add(new ArrayList<>());
        random.ints(2, 0, nextSeqs.length).forEach(run -> nextSeqs[run] = 0);
    }

    long end(int life) {
        return lives.get(life).size();
    }

    byte[] value(int life, long offset) {
        return lives.get(life).get((int) offset).value;
    }

    /** Adds an event that was never sent before. */
    void publishNew() {
        List<Entry> log = lives.get(lives() - 1);
        addEvent(log, "only" + lives() + "." + log.size(), 0);
    }

    void publishAnything() {
        List<Entry> log = lives.get(lives() - 1);
        int run = random.nextInt(nextSeqs.length);
        if (random.nextInt(25) == 0) {
            nextSeqs[run] = 0;
        }
        if (random.nextInt(25) == 0) {
            log.add(new Entry(new byte[] {1, 2, 3}, "[life%d, %d]".formatted(lives() - 1, log.size())));
        } else {
            addEvent(log, "run" + run, nextSeqs[run]++);
        }
    }

    /** The rows of an archive that stands at these offsets. */
    Set<String> rowsBefore(List<Long> offsets) {
        Set<String> rows = new HashSet<>();
        for (int life = 0; life < offsets.size(); life++) {
            lives.get(life).subList(0, offsets.get(life).intValue()).forEach(entry -> rows.add(entry.row));
        }
        return rows;
    }

    private static void addEvent(List<Entry> log, String run, int seq) {
        log.add(new Entry(Records.event(run, seq, Records.launch(seq)), "[%s, %d]".formatted(run, seq)));
    }
}
