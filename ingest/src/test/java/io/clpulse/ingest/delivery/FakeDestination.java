package io.clpulse.ingest.delivery;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A topic in memory, which answers when it is told to. */
final class FakeDestination implements Destination {
    final List<Event> topic = new ArrayList<>();
    boolean down;
    boolean local;
    boolean archiving = true;
    boolean seesJudgements = true;
    boolean lost;
    /** The last event of a run that was judged lost. */
    long judgedUpTo = -1;

    String refusedRun;
    int incarnation;
    int questions;

    private final Deque<Request> unanswered = new ArrayDeque<>();
    private final Codec<Event> codec = Codec.events();

    private record Request(List<byte[]> events, CompletableFuture<Void> answer) {}

    @Override
    public CompletableFuture<Void> send(String runId, List<byte[]> events) {
        checkUp();
        if (runId.equals(refusedRun)) {
            throw new InputException("too new");
        }
        unanswered.add(new Request(events, new CompletableFuture<>()));
        return unanswered.getLast().answer();
    }

    @Override
    public String incarnation() {
        checkUp();
        return "topic-" + incarnation;
    }

    @Override
    public boolean isSafe(String runId, long lastSeq) {
        checkUp();
        questions++;
        return archiving || lastSeq <= judgedUpTo;
    }

    @Override
    public boolean seesJudgements() {
        return seesJudgements;
    }

    @Override
    public boolean hasLost(String runId, long lastSeq, Duration waited) {
        return lost;
    }

    @Override
    public boolean isLocal() {
        return local;
    }

    /** Takes this share of the oldest request, which fails unless that is all of it. */
    void answer(double share) throws UndecodableException {
        Request request = unanswered.poll();
        if (request == null) {
            return;
        }
        for (byte[] value :
                request.events().subList(0, (int) (share * request.events().size()))) {
            topic.add(codec.decode(value));
        }
        if (share == 1) {
            request.answer().complete(null);
        } else {
            request.answer().completeExceptionally(new EnvironmentException("timed out"));
        }
    }

    void recreate() {
        topic.clear();
        incarnation++;
    }

    List<Long> seqs(String runId) {
        return topic.stream()
                .filter(event -> event.getRunId().equals(runId))
                .map(Event::getSeq)
                .toList();
    }

    private void checkUp() {
        if (down) {
            throw new EnvironmentException("no broker");
        }
    }
}
