package io.clpulse.processors.kafka;

import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Topic;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Notes the offsets that it is given, and is as full, busy or broken as a test says. */
final class ScriptedHandler implements PartitionHandler {
    final List<Long> handled = new CopyOnWriteArrayList<>();
    volatile long nextOffset;
    volatile int room = Integer.MAX_VALUE;
    volatile boolean busy;
    volatile boolean hurried;
    volatile Runnable onTick = () -> {};

    Stage stage() {
        return new Stage("test", Topic.EVENTS, partition -> {
            nextOffset = partition.committedOffset();
            return this;
        });
    }

    @Override
    public long nextOffset() {
        return nextOffset;
    }

    @Override
    public void handle(long offset, byte[] value) {
        handled.add(offset);
        nextOffset = offset + 1;
    }

    @Override
    public void tick(boolean caughtUp) {
        onTick.run();
    }

    @Override
    public long replayOffset() {
        return nextOffset;
    }

    @Override
    public boolean isFull() {
        return handled.size() >= room;
    }

    @Override
    public void hurry() {
        hurried = true;
    }

    @Override
    public boolean isBusy() {
        return busy;
    }
}
