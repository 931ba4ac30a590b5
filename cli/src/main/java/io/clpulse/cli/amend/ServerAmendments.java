package io.clpulse.cli.amend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.clpulse.ingest.delivery.ServerAddress;
import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.Relabelling;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Amends a server's runs through its API. */
record ServerAmendments(ServerAddress server, Duration patience) {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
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
        HttpRequest.Builder request = HttpRequest.newBuilder(server.api(path))
                .timeout(patience)
                .method(method, HttpRequest.BodyPublishers.noBody());
        server.headers().forEach(request::header);
        try {
            HttpResponse<String> answer = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT_TIMEOUT)
                    .build()
                    .send(request.build(), HttpResponse.BodyHandlers.ofString());
            if (answer.statusCode() != 200) {
                throw refusal(answer);
            }
            return JSON.readValue(answer.body(), Amended.class);
        } catch (IOException e) {
            throw new EnvironmentException(
                    "no answer from the server %s: %s. Check --server and that it is running."
                            .formatted(server, e instanceof ConnectException ? "no connection" : Problems.reason(e)),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EnvironmentException("interrupted while waiting for the server " + server, e);
        }
    }

    private RuntimeException refusal(HttpResponse<String> answer) {
        String said = "the server %s answered %d: %s".formatted(server, answer.statusCode(), errorIn(answer.body()));
        if (BAD_INPUT.contains(answer.statusCode())) {
            return new InputException(said);
        }
        return new EnvironmentException(BAD_TOKEN.contains(answer.statusCode()) ? said + ". Check --token." : said);
    }

    private static String errorIn(String body) {
        try {
            return JSON.readTree(body).path("error").asText("it gave no reason");
        } catch (JsonProcessingException e) {
            return "it is no clpulse server";
        }
    }

    private static String pathOf(List<String> runs) {
        return "/runs/" + runs.stream().map(ServerAmendments::encode).collect(joining(","));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
