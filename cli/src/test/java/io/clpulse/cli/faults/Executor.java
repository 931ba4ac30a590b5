package io.clpulse.cli.faults;

import io.clpulse.ingest.delivery.DataFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The harness's side of a {@link FaultLoad}. */
final class Executor implements AutoCloseable {
    private final DataFolder data;
    private final String suite;
    private final String target;
    private final GroundTruth ledger;
    private final Node node;
    private final List<Mark> marks = new CopyOnWriteArrayList<>();
    private volatile long nextPosition;
    private volatile GroundTruth.Run lastFinished;
    private volatile String heldRun;
    private volatile boolean startedPipeline;

    /** The size of the open run's spool once it held this event. */
    record Mark(String runId, long seq, long bytes) {}

    Executor(Path folder, String suite, Path data, String target, GroundTruth ledger) {
        this.data = DataFolder.at(data);
        this.suite = suite;
        this.target = target;
        this.ledger = ledger;
        this.node = new Node(folder, suite, FaultLoad.class, this::hear, arguments());
    }

    Node node() {
        return node;
    }

    DataFolder data() {
        return data;
    }

    boolean startedPipeline() {
        return startedPipeline;
    }

    List<Mark> marks() {
        return List.copyOf(marks);
    }

    /** Starts again after a death, with the next position. */
    void restart() {
        node.start(arguments());
    }

    /** Waits for the end of the run that is under way. */
    GroundTruth.Run awaitFinishedRun() {
        GroundTruth.Run earlier = lastFinished;
        Waits.until(suite + " has finished a run", () -> {
            node.checkAlive();
            return lastFinished != earlier;
        });
        return lastFinished;
    }

    void hold() {
        heldRun = null;
        node.tell("hold");
    }

    /** Returns the id of the run that stays open. */
    String awaitHeld() {
        Waits.until(suite + " holds its run open", () -> heldRun != null);
        return heldRun;
    }

    void go() {
        node.tell("go");
        awaitFinishedRun();
    }

    void end() {
        node.tell("end");
    }

    @Override
    public void close() {
        node.close();
    }

    private List<?> arguments() {
        return List.of(data.root(), suite, nextPosition, target);
    }

    private void hear(String line) {
        String[] words = line.split(" ");
        switch (words[0]) {
            case "accepted" -> accept(new Mark(words[1], Long.parseLong(words[2]), Long.parseLong(words[3])));
            case "finished" -> {
                GroundTruth.Run run = new GroundTruth.Run(words[1], Long.parseLong(words[2]), true);
                ledger.note(run);
                lastFinished = run;
            }
            case "held" -> heldRun = words[1];
            case "pipeline" -> startedPipeline = true;
            default -> System.err.println(suite + ": " + line);
        }
    }

    private void accept(Mark mark) {
        if (marks.isEmpty() || !marks.get(0).runId().equals(mark.runId())) {
            marks.clear();
            nextPosition++;
        }
        marks.add(mark);
        ledger.note(new GroundTruth.Run(mark.runId(), mark.seq(), false));
    }
}
