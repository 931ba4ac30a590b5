package io.clpulse.server.web.http;

/** A request that will not be served. The message is one line for the client: the cause, then the remedy. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static Refusal badRequest(String message) {
        return new Refusal(400, message);
    }

    public static Refusal notFound(String message) {
        return new Refusal(404, message);
    }

    public static Refusal tooMany(int limit, String things) {
        return new Refusal(429, "the server is at its limit of %d %s; try again shortly".formatted(limit, things));
    }

    public int status() {
        return status;
    }
}
