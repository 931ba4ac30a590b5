package io.clpulse.storage;

import static java.util.stream.Collectors.toSet;

import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.tables.StoredTable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest answers that come from the runs and their summaries alone, for as long as the files of those tables stay
 * the same. It is thread-safe.
 */
public final class RunMemory {
    private static final int MOST_WEIGHT = 8000;

    /** What an answer weighs beside its items. */
    private static final int ANSWER_WEIGHT = 20;

    private static final Set<String> TABLES = Stream.of(
                    StoredTable.RUN_VERSIONS,
                    StoredTable.SUMMARY_PARTS,
                    StoredTable.AMENDMENTS,
                    StoredTable.TEST_SUMMARY_VERSIONS,
                    StoredTable.TIMING_SUMMARY_VERSIONS)
            .map(StoredTable::tableName)
            .collect(toSet());

    private final CommitLog log;
    private final Map<Question<?>, Kept> answers = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Question<?>, Lock> turns = new ConcurrentHashMap<>();
    private List<DataFile> sources = List.of();
    private long weight;

    /** A record of all that decides an answer beside the files. Its items are shared, so nobody may change them. */
    public interface Question<T> {
        /** The room that an item takes, where a run takes 1. */
        default long weightOf(T item) {
            return 1;
        }
    }

    private record Kept(List<?> items, long weight) {}

    RunMemory(CommitLog log) {
        this.log = log;
    }

    /** Threads that ask the same thing take turns, so that after a commit only the first of them does the work. */
    public <T> List<T> answer(Question<T> question, Supplier<List<T>> ask) {
        Lock turn = turns.computeIfAbsent(question, absent -> new ReentrantLock());
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RunningQuery.stoppedEarly();
        }
        try {
            return recallOrAsk(question, ask);
        } finally {
            turns.remove(question, turn);
            turn.unlock();
        }
    }

    /** An answer may take several queries, so it is kept only if nothing was committed to the tables meanwhile. */
    private <T> List<T> recallOrAsk(Question<T> question, Supplier<List<T>> ask) {
        List<DataFile> files = files();
        List<T> known = recall(question, files);
        if (known != null) {
            return known;
        }
        List<T> answer = List.copyOf(ask.get());
        Kept kept = new Kept(
                answer,
                ANSWER_WEIGHT + answer.stream().mapToLong(question::weightOf).sum());
        if (kept.weight() <= MOST_WEIGHT && files.equals(files())) {
            keep(question, files, kept);
        }
        return answer;
    }

    private List<DataFile> files() {
        return log.refresh().files().stream()
                .filter(file -> TABLES.contains(file.table()))
                .toList();
    }

    @SuppressWarnings("unchecked") // Items are kept only under the question that gave them.
    private synchronized <T> @Nullable List<T> recall(Question<T> question, List<DataFile> files) {
        Kept kept = files.equals(sources) ? answers.get(question) : null;
        return kept == null ? null : (List<T>) kept.items();
    }

    private synchronized void keep(Question<?> question, List<DataFile> files, Kept answer) {
        if (!files.equals(sources)) {
            answers.clear();
            weight = 0;
            sources = files;
        }
        if (answers.putIfAbsent(question, answer) == null) {
            weight += answer.weight();
        }
        Iterator<Kept> leastUsed = answers.values().iterator();
        while (weight > MOST_WEIGHT) {
            weight -= leastUsed.next().weight();
            leastUsed.remove();
        }
    }
}
