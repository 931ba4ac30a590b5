package io.clpulse.storage.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** The AWS SDK's client, set up for any store. Its requests are retried, end in time, and fail in plain words. */
final class BucketClient {
    private static final int CONNECTIONS = 96;
    private static final int ATTEMPTS = 6;
    // Asking before a body is sent costs a round trip, which only a large one is worth.
    private static final long ASK_FIRST_BYTES = 4 << 20;
    private static final int MAX_QUOTE_LENGTH = 300;
    // A thread that waits on a socket does not notice an interrupt, so the caller's thread never does that.
    private static final ExecutorService SENDERS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "bucket-request");
        thread.setDaemon(true);
        return thread;
    });

    private final BucketAddress address;
    private final @Nullable BucketEndpoint endpoint;
    private final BucketLimits limits;
    private @Nullable S3Client client;

    BucketClient(BucketAddress address, @Nullable BucketEndpoint endpoint, BucketLimits limits) {
        this.address = address;
        this.endpoint = endpoint;
        this.limits = limits;
    }

    /**
     * @param verb and {@code key} complete the message "cannot VERB KEY"
     * @throws InterruptedIOException at once on an interrupt, which stays set
     */
    <T> T send(String verb, String key, Function<S3Client, T> request) throws IOException {
        String action = verb + " " + address.url(key);
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted before it could " + action);
        }
        S3Client s3 = client();
        Future<T> reply = SENDERS.submit(() -> request.apply(s3));
        try {
            return reply.get();
        } catch (InterruptedException e) {
            reply.cancel(true);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting to " + action);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            String store = s3.serviceClientConfiguration()
                    .endpointOverride()
                    .map(uri -> "the store at " + quote(uri.toString()))
                    .orElse("Amazon S3");
            throw failure("cannot " + action + ": ", store, requireNonNull(e.getCause()));
        }
    }

    private synchronized S3Client client() throws BucketException {
        if (client == null) {
            try {
                client = build();
            } catch (RuntimeException e) {
                throw new BucketException(
                        "cannot use " + address + ": " + quote(e.getMessage())
                                + ". Check AWS_ENDPOINT_URL, which starts with http:// or https://, AWS_REGION and the AWS profile.");
            }
        }
        return client;
    }

    private S3Client build() {
        S3EndpointProvider usual = S3EndpointProvider.defaultProvider();
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(CONNECTIONS)
                        .connectionTimeout(limits.silence().dividedBy(3))
                        .socketTimeout(limits.silence())
                        .connectionMaxIdleTime(Duration.ofSeconds(15)))
                .overrideConfiguration(all -> all.retryStrategy(retries()).apiCallTimeout(limits.patience(0)))
                // Other stores seldom have a host name for each bucket.
                .endpointProvider(wanted -> usual.resolveEndpoint(
                        wanted.endpoint() == null
                                ? wanted
                                : wanted.toBuilder().forcePathStyle(true).build()))
                // Many refuse the SDK's trailing checksums, or store them as content. Uploads carry Content-MD5.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(
                        s3 -> s3.chunkedEncodingEnabled(false).expectContinueThresholdInBytes(ASK_FIRST_BYTES));
        if (endpoint != null) {
            return builder.endpointOverride(endpoint.uri())
                    .region(Region.US_EAST_1)
                    .credentialsProvider(StaticCredentialsProvider.create(
                            AwsBasicCredentials.create(endpoint.accessKey(), endpoint.secretKey())))
                    .build();
        }
        Optional<Region> region = configuredRegion();
        // Other stores accept this region, and Amazon's answers with the bucket's own, which the client then follows.
        return builder.region(region.orElse(Region.US_EAST_1))
                .crossRegionAccessEnabled(region.isEmpty())
                .credentialsProvider(DefaultCredentialsProvider.builder().build())
                .build();
    }

    /** The SDK's own chain goes on to ask EC2, which takes seconds to fail anywhere else. */
    private static Optional<Region> configuredRegion() {
        try {
            return Optional.of(new AwsRegionProviderChain(
                            new SystemSettingsRegionProvider(),
                            () -> Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION"))
                                    .map(Region::of)
                                    .orElse(null),
                            new AwsProfileRegionProvider())
                    .getRegion());
        } catch (SdkClientException e) {
            return Optional.empty();
        }
    }

    private RetryStrategy retries() {
        Duration first = limits.backoff();
        return AwsRetryStrategy.standardRetryStrategy().toBuilder()
                .maxAttempts(ATTEMPTS)
                .circuitBreakerEnabled(false)
                .backoffStrategy(BackoffStrategy.exponentialDelayHalfJitter(first, first.multipliedBy(20)))
                .throttlingBackoffStrategy(
                        BackoffStrategy.exponentialDelayHalfJitter(first.multipliedBy(4), first.multipliedBy(50)))
                .retryOnException(BucketClient::mayPass)
                .build();
    }

    /** Failures that the SDK would not try again by itself. */
    private static boolean mayPass(Throwable failure) {
        if (failure instanceof AwsServiceException refusal) {
            // With 409 another write to the key is under way, and may yet fail. A 404 that broke off does not say what
            // is missing.
            return refusal.statusCode() == 409
                    || (refusal.statusCode() == 404 && codeOf(refusal).isEmpty());
        }
        // A listing that broke off.
        return rootOf(failure) instanceof XMLStreamException;
    }

    private static String codeOf(AwsServiceException refusal) {
        return Optional.ofNullable(refusal.awsErrorDetails())
                .map(AwsErrorDetails::errorCode)
                .orElse("");
    }

    private static Throwable rootOf(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root;
    }

    /** The SDK's exception is left behind, since a credentials helper's output can be part of it. */
    private BucketException failure(String start, String store, Throwable e) {
        if (e instanceof AwsServiceException refusal) {
            String code = codeOf(refusal);
            String words = Optional.ofNullable(refusal.awsErrorDetails())
                    .map(AwsErrorDetails::errorMessage)
                    .map(message -> " (" + quote(message) + ")")
                    .orElse("");
            int status = refusal.statusCode();
            return new BucketException(
                    start + store + " answered " + quote(status + " " + code) + words + ". " + advice(status, code),
                    status,
                    code,
                    !Objects.equals(refusal.numAttempts(), 1));
        }
        if (String.valueOf(e.getMessage()).contains("Unable to load credentials")) {
            return new BucketException(
                    start + "no AWS credentials could be loaded. Set AWS_ACCESS_KEY_ID and"
                            + " AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give the machine a role. A sign-on may have expired.");
        }
        Throwable root = rootOf(e);
        String cause = e instanceof ApiCallTimeoutException
                ? "timed out"
                : root.getClass().getSimpleName() + ": " + quote(root.getMessage());
        return new BucketException(
                start + "no answer from " + store + " (" + cause + "). Check that it is up, and AWS_ENDPOINT_URL.");
    }

    private String advice(int status, String code) {
        if (code.equals("NoSuchBucket")) {
            return "Create the bucket '" + address.bucket() + "', or check its name and AWS_ENDPOINT_URL.";
        }
        if (code.equals("RequestTimeTooSkewed")) {
            return "Set this machine's clock.";
        }
        if (code.contains("Token") || status == 401 || status == 403) {
            return "Check the AWS credentials, and that they may list the bucket and use the objects below the prefix.";
        }
        return switch (status) {
            case 409 -> "Other writes to that key kept getting in the way.";
            case 429, 503 -> "It is overloaded, or limits the rate of requests.";
            case 501 -> "The archive needs a store with conditional writes (If-None-Match).";
            default -> status >= 500 ? "Check the store's health." : "Check AWS_ENDPOINT_URL and AWS_REGION.";
        };
    }

    /** Others' words as one short line, without the password of any URL in them. */
    private static String quote(@Nullable String text) {
        String line = String.valueOf(text)
                .replaceAll("[^\\s/]*:[^\\s/]*@", "")
                .replaceAll("\\p{Cc}+", " ")
                .strip();
        return line.substring(0, Math.min(line.length(), MAX_QUOTE_LENGTH));
    }
}
