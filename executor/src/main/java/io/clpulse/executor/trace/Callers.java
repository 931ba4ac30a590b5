package io.clpulse.executor.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Comparator.comparing;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The end of the file that ring.h describes: the threads that have called OpenCL, and the names of calls. */
final class Callers {
    private static final int COUNT = 1024;
    private static final int CALLER_BYTES = 64;
    private static final int PROCESS = 4;
    private static final int CALL = 8;
    private static final int TURN = 16;
    private static final int NAMES = COUNT * CALLER_BYTES;
    private static final int MAX_CALLS = 256;
    private static final int NAME_BYTES = 64;

    static final int BYTES = NAMES + MAX_CALLS * NAME_BYTES;

    private final ByteBuffer file;

    private record Caller(int process, int call, long turn) {}

    Callers(ByteBuffer file) {
        this.file = file;
    }

    @Nullable
    String name(long call) {
        if (call <= 0 || call >= MAX_CALLS) {
            return null;
        }
        byte[] name = new byte[NAME_BYTES];
        file.get(NAMES + (int) call * NAME_BYTES, name);
        return new String(name, US_ASCII).replace("\0", "");
    }

    @Nullable
    String callInProgress() {
        return all().stream()
                .filter(caller -> caller.call != 0)
                .max(comparing(Caller::turn))
                .map(caller -> name(caller.call))
                .orElse(null);
    }

    /** The living process that is in a call, or else that came last. */
    Optional<Integer> suspect() {
        return all().stream()
                .sorted(comparing((Caller caller) -> caller.call != 0)
                        .thenComparing(Caller::turn)
                        .reversed())
                .map(Caller::process)
                .distinct()
                .filter(process -> ProcessHandle.of(process).isPresent())
                .findFirst();
    }

    /** For when no process runs. */
    void clear() {
        for (int at = 0; at < NAMES; at += CALLER_BYTES) {
            file.putLong(at, 0).putInt(at + CALL, 0);
        }
    }

    private List<Caller> all() {
        List<Caller> all = new ArrayList<>();
        for (int at = 0; at < NAMES; at += CALLER_BYTES) {
            if (file.getInt(at + PROCESS) > 0) {
                all.add(new Caller(file.getInt(at + PROCESS), file.getInt(at + CALL), file.getLong(at + TURN)));
            }
        }
        return all;
    }
}
