package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A process and all that it starts. A mark in their environment finds those whose parent has died. */
final class ProcessTree implements AutoCloseable {
    /** A process stuck in a driver can outlive SIGKILL. */
    private static final int KILL_WAIT_SECONDS = 5;

    private static final int MAX_SWEEPS = 100;

    /** Too short for process numbers to go all the way round. */
    private static final long SHORT_LIFE_NS = TimeUnit.SECONDS.toNanos(1);

    private static final int MOST_PROBED = 200;
    private static final Path LAST_PROCESS = Path.of("/proc/sys/kernel/ns_last_pid");

    private final long startNs = System.nanoTime();
    private final String mark = "CLPULSE_TREE_" + UUID.randomUUID().toString().replace("-", "");
    private final Process root;

    ProcessTree(ProcessBuilder builder) {
        builder.environment().put(mark, "1");
        try {
            root = builder.start();
        } catch (IOException e) {
            throw new InputException(
                    e.getMessage()
                            + "; check that its #! line names a program and does not end in CRLF, or that it is built for this machine",
                    e);
        }
    }

    Process root() {
        return root;
    }

    boolean isAlive() {
        return members().findAny().isPresent();
    }

    /** Kills whatever is left. */
    @Override
    public void close() throws InterruptedException {
        Set<ProcessHandle> killed = new HashSet<>();
        // A process may fork between being found and being killed.
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            List<ProcessHandle> found = members().filter(killed::add).toList();
            if (found.isEmpty()) {
                break;
            }
            found.forEach(ProcessHandle::destroyForcibly);
        }
        root.waitFor(KILL_WAIT_SECONDS, TimeUnit.SECONDS);
    }

    /** The root comes first, so that a script does not live to start its next command. */
    private Stream<ProcessHandle> members() {
        Stream<ProcessHandle> known = root.isAlive() ? Stream.of(root.toHandle()) : Stream.empty();
        return Stream.concat(known, candidates().filter(this::isMarked))
                .flatMap(member -> Stream.concat(Stream.of(member), member.descendants()));
    }

    /** Process numbers rise, so after a short life only the few since the root's need a look. */
    private Stream<ProcessHandle> candidates() {
        long since = System.nanoTime() - startNs < SHORT_LIFE_NS ? lastProcess() - root.pid() : -1;
        return since < 0 || since > MOST_PROBED
                ? ProcessHandle.allProcesses()
                : LongStream.rangeClosed(root.pid() + 1, root.pid() + since)
                        .mapToObj(ProcessHandle::of)
                        .flatMap(Optional::stream);
    }

    private static long lastProcess() {
        try {
            return Long.parseLong(
                    Files.readAllLines(LAST_PROCESS, ISO_8859_1).get(0).strip());
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException unknown) {
            return -1;
        }
    }

    private boolean isMarked(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(process.pid()), "environ"), ISO_8859_1)
                    .contains(mark);
        } catch (IOException goneOrNotOurs) {
            return false;
        }
    }
}
