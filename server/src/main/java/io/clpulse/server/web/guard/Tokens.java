package io.clpulse.server.web.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.problem.InputException;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The secrets that let a client read, or read and write. With neither, everyone may do both. */
public final class Tokens {
    private static final Pattern WELL_FORMED = Pattern.compile("[A-Za-z0-9._~+/=-]{16,512}");

    public static final Tokens NONE = new Tokens(null, null);

    enum Access {
        NONE,
        READ,
        WRITE
    }

    private final @Nullable String read;
    private final @Nullable String write;

    public Tokens(@Nullable String read, @Nullable String write) {
        this.read = checked("read", read);
        this.write = checked("write", write);
        if (read != null && read.equals(write)) {
            throw new InputException("the read and write tokens are the same; make one for each");
        }
    }

    public boolean areRequired() {
        return read != null || write != null;
    }

    Access accessOf(@Nullable String presented) {
        if (!areRequired() || matches(presented, write)) {
            return Access.WRITE;
        }
        return matches(presented, read) ? Access.READ : Access.NONE;
    }

    private static boolean matches(@Nullable String presented, @Nullable String token) {
        return presented != null
                && token != null
                && MessageDigest.isEqual(presented.getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private static @Nullable String checked(String kind, @Nullable String token) {
        if (token != null && !WELL_FORMED.matcher(token).matches()) {
            throw new InputException("the " + kind + " token must be 16 to 512 letters, digits or ._~+/=-;"
                    + " make one with: openssl rand -hex 24");
        }
        return token;
    }
}
