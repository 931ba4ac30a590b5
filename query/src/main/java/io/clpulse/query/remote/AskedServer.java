package io.clpulse.query.remote;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.ingest.http.ServerReply;
import io.clpulse.query.questions.AlertDecision;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server that takes questions. What its archive refuses is refused here in the same words. It is thread-safe. */
public final class AskedServer {
    private static final int BUSY = 429;

    private final ServerClient server;
    private final Duration patience;

    /** @param patience how long the server may be silent, or too busy for a question */
    public AskedServer(ServerClient server, Duration patience) {
        this.server = server;
        this.patience = patience;
    }

    public void store(AlertDecision decision) {
        HttpRequest.Builder request = server.request(QuestionWire.ALERT_DECISIONS)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(QuestionWire.encode(decision)));
        try (ServerReply reply = send(request)) {
            if (reply.status() != 204) {
                throw refusal(reply);
            }
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    <A> A one(Question<A> question) {
        List<A> parts = list(question);
        if (parts.size() != 1) {
            throw unreadable(null);
        }
        return parts.get(0);
    }

    <A> List<A> list(Question<A> question) {
        List<A> parts = new ArrayList<>();
        forEach(question, parts::add);
        return parts;
    }

    /** No part is handed over before all have arrived. */
    <A> void forEach(Question<A> question, Consumer<A> action) {
        try (AnswerBuffer answer = new AnswerBuffer(Path.of(System.getProperty("java.io.tmpdir")))) {
            try (ServerReply reply = send(server.request(QuestionWire.pathOf(question)))) {
                if (reply.status() != 200
                        || !reply.header("Content-Type").equals(Optional.of(QuestionWire.ANSWER_TYPE))) {
                    throw refusal(reply);
                }
                reply.body().transferTo(answer);
            }
            QuestionWire.readAnswer(question, answer.read(), action);
        } catch (JsonProcessingException e) {
            throw unreadable(e);
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    private ServerReply send(HttpRequest.Builder request) throws IOException {
        long dueNs = System.nanoTime() + patience.toNanos();
        while (true) {
            ServerReply reply = server.send(request, patience);
            if (reply.status() != BUSY || System.nanoTime() - dueNs > 0) {
                return reply;
            }
            reply.close();
            LockSupport.parkNanos(SECONDS.toNanos(1));
        }
    }

    private RuntimeException refusal(ServerReply reply) throws IOException {
        int status = reply.status();
        if (status == 414) {
            return new InputException(server.answered(status, "the question is too long; shorten its filters"));
        }
        String reason = reply.error().orElse(null);
        if (reason == null) {
            return new EnvironmentException(server.answered(
                    status,
                    status >= 500 ? "it is down, or no clpulse server" : "it is no clpulse server; check --server"));
        }
        return switch (status) {
            case 400 -> new InputException(reason);
            case 401, 403 -> new EnvironmentException(server.answered(status, reason) + ". Check --token.");
            case 404, 405 ->
                new EnvironmentException(
                        "the server %s is too old for this question, or its address is wrong. Upgrade it, or ask on its machine with --data."
                                .formatted(server));
            case 422 -> new EnvironmentException(server.answered(status, reason) + ". Use the same release on both.");
            default -> new EnvironmentException(server.answered(status, reason));
        };
    }

    private EnvironmentException unreadable(@Nullable Throwable cause) {
        return new EnvironmentException(
                "cannot read the answer of the server %s, which may be of another release. Use the same on both."
                        .formatted(server),
                cause);
    }
}
