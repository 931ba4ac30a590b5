package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process and all that it starts. A mark in their environment finds those whose parent has died. */
final class ProcessTree implements AutoCloseable {
    /** A process stuck in a driver can outlive SIGKILL. */
    private static final int KILL_WAIT_SECONDS = 5;

    private static final int MAX_SWEEPS = 100;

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
        return Stream.concat(known, ProcessHandle.allProcesses().filter(this::isMarked))
                .flatMap(member -> Stream.concat(Stream.of(member), member.descendants()));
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
