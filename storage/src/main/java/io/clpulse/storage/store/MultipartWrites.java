package io.clpulse.storage.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** Writes large objects in parts. The parts of an unfinished write are paid for, yet no listing of objects shows them. */
final class MultipartWrites {
    private static final int MAX_PARTS = 10_000;

    private final BucketClient client;
    private final BucketAddress address;
    private final BucketLimits limits;

    private interface PartSender {
        /** Returns the part's ETag. */
        String send(String uploadId, int number, long offset, long bytes) throws IOException;
    }

    MultipartWrites(BucketClient client, BucketAddress address, BucketLimits limits) {
        this.client = client;
        this.address = address;
        this.limits = limits;
    }

    void upload(String key, Path file, Map<String, String> metadata) throws IOException {
        write(key, Files.size(file), metadata, (uploadId, number, offset, bytes) -> {
            try (FilePart part = new FilePart(file, offset, bytes)) {
                String md5 = part.md5();
                return client.send(
                        "write",
                        key,
                        s3 -> s3.uploadPart(
                                        request -> request.bucket(address.bucket())
                                                .key(address.fullKey(key))
                                                .uploadId(uploadId)
                                                .partNumber(number)
                                                .contentMD5(md5)
                                                .overrideConfiguration(
                                                        call -> call.apiCallTimeout(limits.patience(bytes))),
                                        part.body())
                                .eTag());
            }
        });
    }

    void copy(String from, String to, long size, Map<String, String> metadata) throws IOException {
        write(
                to,
                size,
                metadata,
                (uploadId, number, offset, bytes) -> client.send(
                        "copy",
                        from,
                        s3 -> s3.uploadPartCopy(request -> request.sourceBucket(address.bucket())
                                        .sourceKey(address.fullKey(from))
                                        .copySourceRange("bytes=" + offset + "-" + (offset + bytes - 1))
                                        .destinationBucket(address.bucket())
                                        .destinationKey(address.fullKey(to))
                                        .uploadId(uploadId)
                                        .partNumber(number))
                                .copyPartResult()
                                .eTag()));
    }

    /** Aborts the writes below the prefix that began before this time. */
    void abortBefore(Instant time) throws IOException {
        String below = address.below("");
        ListMultipartUploadsRequest.Builder request = ListMultipartUploadsRequest.builder()
                .bucket(address.bucket())
                .prefix(below)
                .maxUploads(limits.pageKeys());
        List<MultipartUpload> uploads = new ArrayList<>();
        ListMultipartUploadsResponse page;
        do {
            page = client.send("list the unfinished uploads of", "", s3 -> s3.listMultipartUploads(request.build()));
            uploads.addAll(page.uploads());
            request.keyMarker(page.nextKeyMarker()).uploadIdMarker(page.nextUploadIdMarker());
        } while (Boolean.TRUE.equals(page.isTruncated()) && !page.uploads().isEmpty());
        for (MultipartUpload upload : uploads) {
            if (upload.key().startsWith(below)
                    && upload.initiated() != null
                    && upload.initiated().isBefore(time)) {
                abort(upload.key().substring(below.length()), upload.uploadId());
            }
        }
    }

    private void write(String key, long size, Map<String, String> metadata, PartSender sender) throws IOException {
        String uploadId = client.send(
                "write",
                key,
                s3 -> s3.createMultipartUpload(request -> request.bucket(address.bucket())
                                .key(address.fullKey(key))
                                .metadata(metadata))
                        .uploadId());
        try {
            long partBytes = Math.max(limits.partBytes(), size / MAX_PARTS + 1);
            List<CompletedPart> parts = new ArrayList<>();
            for (long offset = 0; offset < size; offset += partBytes) {
                int number = parts.size() + 1;
                String tag = sender.send(uploadId, number, offset, Math.min(partBytes, size - offset));
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            client.send(
                    "write",
                    key,
                    s3 -> s3.completeMultipartUpload(request -> request.bucket(address.bucket())
                            .key(address.fullKey(key))
                            .uploadId(uploadId)
                            .multipartUpload(upload -> upload.parts(parts))
                            .overrideConfiguration(call -> call.apiCallTimeout(limits.patience(size)))));
        } catch (IOException e) {
            try {
                abort(key, uploadId);
            } catch (IOException leftForLater) {
                e.addSuppressed(leftForLater);
            }
            throw e;
        }
    }

    private void abort(String key, String uploadId) throws IOException {
        try {
            client.send(
                    "abort an upload to",
                    key,
                    s3 -> s3.abortMultipartUpload(request -> request.bucket(address.bucket())
                            .key(address.fullKey(key))
                            .uploadId(uploadId)));
        } catch (BucketException e) {
            if (e.status() != 404) {
                throw e;
            }
        }
    }
}
