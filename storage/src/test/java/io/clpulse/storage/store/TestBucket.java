package io.clpulse.storage.store;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A bucket of a test's own, and the ways to reach it. */
public record TestBucket(BucketEndpoint endpoint, String name) {
    public static TestBucket createAt(BucketEndpoint endpoint) {
        TestBucket bucket = new TestBucket(endpoint, "test-" + UUID.randomUUID());
        try (S3Client client = bucket.plainClient()) {
            client.createBucket(request -> request.bucket(bucket.name()));
        }
        return bucket;
    }

    /** The same bucket, reached through a proxy. */
    public TestBucket behind(StoreProxy proxy) {
        return new TestBucket(new BucketEndpoint(proxy.uri(), endpoint.accessKey(), endpoint.secretKey()), name);
    }

    public String url(String prefix) {
        return "s3://" + name + "/" + prefix;
    }

    public ObjectStore store(String prefix) {
        return BucketStore.at(BucketAddress.parse(url(prefix)), endpoint);
    }

    /** A store that hardly waits between attempts, for tests of failures. */
    public ObjectStore hastyStore(String prefix) {
        BucketLimits usual = BucketLimits.USUAL;
        return new BucketStore(
                BucketAddress.parse(url(prefix)),
                endpoint,
                new BucketLimits(usual.partBytes(), usual.pageKeys(), usual.silence(), Duration.ofMillis(1)));
    }

    /** Variables that lead a process to this store and to no other, whatever the machine's own settings. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL", endpoint.uri().toString(),
                "AWS_ENDPOINT_URL_S3", endpoint.uri().toString(),
                "AWS_ACCESS_KEY_ID", endpoint.accessKey(),
                "AWS_SECRET_ACCESS_KEY", endpoint.secretKey(),
                "AWS_CONFIG_FILE", "/dev/null",
                "AWS_SHARED_CREDENTIALS_FILE", "/dev/null",
                "AWS_EC2_METADATA_DISABLED", "true");
    }

    /** The SDK's client with none of clpulse's code, for the caller to close. */
    public S3Client plainClient() {
        return S3Client.builder()
                .endpointOverride(endpoint.uri())
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(endpoint.accessKey(), endpoint.secretKey())))
                .build();
    }
}
