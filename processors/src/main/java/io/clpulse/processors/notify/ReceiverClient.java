package io.clpulse.processors.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.clpulse.schemas.http.HttpLink;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Makes single attempts to deliver to one receiver. It follows no redirect, which could carry a secret elsewhere. */
public final class ReceiverClient {
    private static final Set<Integer> CONTENT_STATUSES = Set.of(400, 413, 422);
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private final Receiver receiver;
    private final Clock clock;
    private final HttpLink link;

    public ReceiverClient(Receiver receiver, Clock clock) {
        this.receiver = receiver;
        this.clock = clock;
        // Longer than a whole attempt, which has its own words for running out of time.
        this.link = new HttpLink(receiver.url(), receiver.timeout().multipliedBy(2), System.getenv());
    }

    /** Sends an alert that says it is a sample. */
    public void sendSample(@Nullable URI pageUrl) throws DeliveryException, InterruptedException {
        send(Notification.sample(clock.instant(), pageUrl));
    }

    void send(Notification notification) throws DeliveryException, InterruptedException {
        Instant now = clock.instant();
        Optional<Instant> itsTime =
                post(notification, now).headers().firstValue("Date").flatMap(ReceiverClient::date);
        if (receiver.type() == Receiver.Type.ALERTMANAGER
                && itsTime.isPresent()
                && AlertmanagerPayload.mayBeMisread(notification, now, itsTime.get())) {
            post(notification, itsTime.get());
        }
    }

    private HttpResponse<Void> post(Notification notification, Instant now)
            throws DeliveryException, InterruptedException {
        HttpResponse<Void> response = exchange(request(notification, now));
        int status = response.statusCode();
        if (status / 100 != 2) {
            Duration retryAfter = response.headers()
                    .firstValue("Retry-After")
                    .map(this::retryAfter)
                    .orElse(Duration.ZERO);
            throw new DeliveryException(
                    "it answered HTTP " + status + link.via(), CONTENT_STATUSES.contains(status), retryAfter);
        }
        return response;
    }

    private HttpRequest.Builder request(Notification notification, Instant now) {
        String body =
                switch (receiver.type()) {
                    case WEBHOOK -> WebhookPayload.of(notification).toString();
                    case SLACK -> SlackPayload.of(notification).toString();
                    case ALERTMANAGER ->
                        AlertmanagerPayload.of(notification, now).toString();
                };
        URI url = receiver.url();
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        receiver.type() == Receiver.Type.ALERTMANAGER ? AlertmanagerPayload.endpoint(url) : url)
                .header("Content-Type", "application/json")
                .header("User-Agent", "clpulse")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        if (receiver.token() != null) {
            request.header("Authorization", "Bearer " + receiver.token());
        } else if (url.getRawUserInfo() != null) {
            byte[] user = URLDecoder.decode(url.getRawUserInfo().replace("+", "%2B"), UTF_8)
                    .getBytes(UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(user));
        }
        WebhookSigner signer = receiver.signer();
        if (signer != null) {
            request.header("webhook-id", notification.id())
                    .header("webhook-timestamp", Long.toString(now.getEpochSecond()))
                    .header("webhook-signature", signer.sign(notification.id(), now.getEpochSecond(), body));
        }
        return request;
    }

    /** A request's own time-out ends at the headers, so an endless body would outlast it. */
    private HttpResponse<Void> exchange(HttpRequest.Builder request) throws DeliveryException, InterruptedException {
        Future<HttpResponse<Void>> response;
        try {
            response = link.send(request, HttpResponse.BodyHandlers.discarding());
        } catch (InputException e) {
            throw new DeliveryException(Problems.reason(e));
        }
        try {
            return response.get(receiver.timeout().toMillis(), MILLISECONDS);
        } catch (TimeoutException e) {
            throw new DeliveryException(
                    "it did not answer within " + receiver.timeout().toMillis() + " ms" + link.via());
        } catch (ExecutionException e) {
            throw new DeliveryException(reason(e) + link.via());
        } finally {
            response.cancel(true);
        }
    }

    private static String reason(ExecutionException failure) {
        String reason = "the connection broke";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) {
                return "its host name is unknown";
            } else if (cause instanceof SSLException) {
                return "TLS failed; check its certificate";
            } else if (cause instanceof ConnectException) {
                reason = "it took no connection";
            }
        }
        return reason;
    }

    private Duration retryAfter(String header) {
        Duration wait = header.matches("\\d{1,18}")
                ? Duration.ofSeconds(Long.parseLong(header))
                : date(header)
                        .map(then -> Duration.between(clock.instant(), then))
                        .orElse(Duration.ZERO);
        return wait.compareTo(LONGEST_RETRY_AFTER) > 0 ? LONGEST_RETRY_AFTER : wait;
    }

    private static Optional<Instant> date(String header) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
