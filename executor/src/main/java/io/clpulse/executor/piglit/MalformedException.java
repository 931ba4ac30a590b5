package io.clpulse.executor.piglit;

/** A test file says something that the format does not allow. */
final class MalformedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int QUOTED_CHARS = 60;
    private static final int UNKNOWN = 0;

    private final int line;

    MalformedException(String problem) {
        this(problem, UNKNOWN);
    }

    MalformedException(String problem, int line) {
        super(problem);
        this.line = line;
    }

    static MalformedException expected(String wanted, String found) {
        String shown = found.length() > QUOTED_CHARS ? found.substring(0, QUOTED_CHARS) + "..." : found;
        return new MalformedException("expected " + wanted + ", found '" + shown + "'");
    }

    /** The line at fault, or this one if the problem was raised without knowing. */
    int lineOr(int fallback) {
        return line == UNKNOWN ? fallback : line;
    }

    MalformedException at(int fallback) {
        return new MalformedException(String.valueOf(getMessage()), lineOr(fallback));
    }
}
