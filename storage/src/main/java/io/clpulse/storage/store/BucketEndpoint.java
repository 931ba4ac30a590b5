package io.clpulse.storage.store;

import java.net.URI;

/** A store and its keys, given outright in place of the AWS SDK's variables and profiles. */
public record BucketEndpoint(URI uri, String accessKey, String secretKey) {
    @Override
    public String toString() {
        return uri.toString();
    }
}
