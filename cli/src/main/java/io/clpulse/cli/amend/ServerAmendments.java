package io.clpulse.cli.amend;

import static io.clpulse.ingest.http.ServerClient.encode;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.ingest.http.ServerReply;
import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.Relabelling;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Amends a server's runs through its API. */
record ServerAmendments(ServerClient server, Duration patience) {
    private static final Set<Integer> BAD_INPUT = Set.of(400, 404, 414);
    private static final Set<Integer> BAD_TOKEN = Set.of(401, 403);
    private static final ObjectMapper JSON = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    Amended remove(List<String> runs) {
        return send("DELETE", pathOf(runs));
    }

    Amended relabel(List<String> runs, Relabelling change) {
        StringJoiner query = new StringJoiner("&");
        change.values().forEach((field, value) -> query.add(Names.of(field) + "=" + encode(value.toString())));
        query.add("clear=" + change.cleared().stream().map(Names::of).collect(joining(",")));
        return send("POST", pathOf(runs) + "/relabel?" + query);
    }

    private Amended send(String method, String path) {
        HttpRequest.Builder request = server.request(path).method(method, HttpRequest.BodyPublishers.noBody());
        try (ServerReply reply = server.send(request, patience)) {
            if (reply.status() != 200) {
                throw refusal(reply);
            }
            return JSON.readValue(reply.body(), Amended.class);
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    private RuntimeException refusal(ServerReply reply) throws IOException {
        String said = server.answered(reply.status(), reply.error().orElse("it is no clpulse server"));
        if (BAD_INPUT.contains(reply.status())) {
            return new InputException(said);
        }
        return new EnvironmentException(BAD_TOKEN.contains(reply.status()) ? said + ". Check --token." : said);
    }

    private static String pathOf(List<String> runs) {
        return "/runs/" + runs.stream().map(ServerClient::encode).collect(joining(","));
    }
}
