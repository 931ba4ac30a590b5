package io.clpulse.storage.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.storage.store.ObjectStore.Entry;
import io.clpulse.storage.store.StoreProxy.Mishap;
import io.clpulse.storage.store.StoreProxy.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** The ways in which a bucket and the network to it go wrong. */
class BucketStoreTest {
    private static final int PART_BYTES = 5 << 20;

    private final TestBucket bucket = S3Server.newBucket();
    private final S3Client plain = bucket.plainClient();
    private StoreProxy proxy;
    private ObjectStore store;

    @TempDir
    Path folder;

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new StoreProxy(bucket.endpoint());
        store = store(Duration.ofSeconds(30));
    }

    @AfterEach
    void stopProxy() throws IOException {
        proxy.close();
        plain.close();
    }

    @Test
    void aCreateWhoseReplyWasLostKnowsThatItWon() throws IOException {
        proxy.next(1, Request::writes, Mishap.LOST_REPLY);

        assertThat(store.create("key", file("mine"))).isTrue();
        assertThat(proxy.takeRequests()).filteredOn(Request::conditional).hasSize(2);
    }

    @Test
    void aCreateWhoseReplyWasLostDoesNotClaimAnothersIdenticalBytes() throws IOException {
        store.create("key", file("same"));
        proxy.next(1, Request::writes, Mishap.LOST_REPLY);

        assertThat(store.create("key", file("same"))).isFalse();
    }

    @Test
    void aRepeatedCreateFailsIfTheObjectIsGoneBeforeItsWriterIsKnown() throws IOException {
        AtomicInteger writes = new AtomicInteger();
        proxy.inject(request -> {
            if (!request.writes()) {
                plain.deleteObject(delete -> delete.bucket(bucket.name()).key("lab/key"));
            }
            return writes.getAndIncrement() == 0 ? Mishap.LOST_REPLY : Mishap.NONE;
        });

        assertThatThrownBy(() -> store.create("key", file("mine"))).hasMessageContaining("412");
    }

    @Test
    void aConflictIsNoDefeat() throws IOException {
        proxy.next(2, Request::writes, Mishap.CONFLICT);
        assertThat(store.create("key", file("mine"))).isTrue();

        proxy.inject(request -> request.writes() ? Mishap.CONFLICT : Mishap.NONE);
        assertThat(store.create("key", file("late"))).isFalse();
        assertThatThrownBy(() -> store.create("free", file("mine"))).hasMessageContaining("409");
    }

    @Test
    void throttlingAndShortOutagesAreWaitedOut() throws IOException {
        proxy.next(4, request -> true, Mishap.THROTTLED);
        assertThat(store.create("key", file("text"))).isTrue();
        proxy.next(4, request -> true, Mishap.OUTAGE);
        assertThat(store.read("key")).asString().isEqualTo("text");
    }

    @ParameterizedTest
    @CsvSource({
        "THROTTLED, limits the rate",
        "OUTAGE, no answer from the store at http://127.0.0.1",
        "DENIED, Check the AWS credentials",
        "NOT_FOUND, Check AWS_ENDPOINT_URL"
    })
    void aFailureIsNeverTakenForAMissingKey(Mishap mishap, String advice) {
        proxy.always(mishap);

        everyUseFails(store, advice);
    }

    @Test
    void aMissingBucketIsNoEmptyOne() {
        everyUseFails(new TestBucket(bucket.endpoint(), "missing").store("lab"), "Create the bucket 'missing'");
    }

    @Test
    void aWrongSecretIsRefusedAndNotShown() {
        BucketEndpoint wrong = new BucketEndpoint(proxy.uri(), bucket.endpoint().accessKey(), "wrong-secret");

        assertThatThrownBy(() -> new TestBucket(wrong, bucket.name()).store("").list(""))
                .hasMessageContaining("403 SignatureDoesNotMatch")
                .hasMessageNotContaining("wrong-secret");
    }

    @Test
    void aWebPageIsNoEmptyListing() {
        proxy.always(Mishap.WELCOME);

        assertThatThrownBy(() -> store.list("")).hasMessageContaining("no whole S3 listing");
    }

    @Test
    void aSilentStoreTimesOut() {
        proxy.always(Mishap.SILENCE);

        assertThatThrownBy(() -> store(Duration.ofMillis(100)).find("key")).hasMessageContaining("no answer");
    }

    @Test
    void anInterruptEndsTheWaitForASilentStore() {
        Thread caller = Thread.currentThread();
        proxy.inject(request -> {
            caller.interrupt();
            return Mishap.SILENCE;
        });

        assertThatThrownBy(() -> store.find("key")).isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aBodyThatBreaksOffIsResumedOrFails() throws IOException {
        Path file = randomFile(100_000);
        store.put("key", file);

        proxy.next(2, request -> true, Mishap.CUT_BODY);
        assertThat(file).hasBinaryContent(store.read("key"));
        proxy.always(Mishap.CUT_BODY);
        assertThatThrownBy(() -> store.read("key")).hasMessageContaining("broke off");
    }

    @Test
    void aListingOrRefusalThatBreaksOffIsAskedForAgain() throws IOException {
        store.put("key", file("text"));

        proxy.next(2, request -> true, Mishap.CUT_BODY);
        assertThat(store.list("")).extracting(Entry::key).containsExactly("key");
        proxy.next(2, request -> true, Mishap.CUT_BODY);
        assertThat(store.find("absent")).isEmpty();
        proxy.next(2, request -> true, Mishap.CUT_BODY);
        assertThat(store.find("key")).isPresent();
    }

    @Test
    void aResumedBodyNeverMixesTwoVersions() throws IOException {
        store.put("key", file("the first version"));
        proxy.next(1, request -> true, Mishap.CUT_BODY);

        try (InputStream content = store.open("key")) {
            store.put("key", file("THE OTHER VERSION"));
            assertThatThrownBy(content::readAllBytes).hasMessageContaining("no longer has the rest");
        }
    }

    @Test
    void listingsGoOnPastAPageAndLeaveOutFolderMarkers() throws IOException {
        List<String> days = List.of("date=1", "date=2", "date=3", "date=4", "date=5");
        for (String day : days) {
            store.put("t/" + day + "/a", file(day));
        }
        plain.putObject(put -> put.bucket(bucket.name()).key("lab/t/date=1/"), RequestBody.empty());
        proxy.takeRequests();

        assertThat(store.folders("t")).containsExactlyInAnyOrderElementsOf(days);
        assertThat(proxy.takeRequests()).hasSize(3);
        assertThat(store.list("t")).extracting(Entry::name).containsExactly("a", "a", "a", "a", "a");
    }

    @Test
    void aLargeFileIsSentAndCopiedInPartsThoughTheLastReplyIsLost() throws IOException {
        Path file = randomFile(PART_BYTES + 1000);
        proxy.next(1, request -> request.method().equals("POST") && isPartOfUpload(request), Mishap.LOST_REPLY);
        store.put("large", file);
        proxy.next(1, Request::writes, Mishap.TOO_LARGE);

        assertThat(store.copy("large", "copy")).isTrue();
        assertThat(proxy.takeRequests())
                .filteredOn(request -> request.target().contains("partNumber"))
                .hasSize(4);
        assertThat(Arrays.equals(store.read("copy"), Files.readAllBytes(file))).isTrue();
        assertThat(unfinishedUploads()).isEmpty();
    }

    @Test
    void anUploadLeavesNoFileOpen() throws IOException {
        Path file = file("text").toRealPath();
        proxy.next(2, Request::writes, Mishap.THROTTLED);
        store.put("key", file);

        assertThat(FolderStore.children(Path.of("/proc/self/fd"))).noneMatch(descriptor -> isOpenOn(descriptor, file));
    }

    @Test
    void aFailedUploadLeavesNoParts() {
        proxy.next(1, request -> request.target().contains("partNumber=2"), Mishap.DENIED);

        assertThatThrownBy(() -> store.put("large", randomFile(PART_BYTES + 1))).hasMessageContaining("403");
        assertThat(unfinishedUploads()).isEmpty();
    }

    @Test
    void onlyOldUploadsBelowThePrefixAreAbortedAndAtMostOnceAnHour() throws IOException {
        for (String key : List.of("lab/a", "lab/t/date=1/b", "lab/c", "lab2/d")) {
            plain.createMultipartUpload(upload -> upload.bucket(bucket.name()).key(key));
        }
        store.abortWritesBefore(Instant.now().minusSeconds(600));
        proxy.takeRequests();
        store.abortWritesBefore(Instant.now().plusSeconds(600));
        assertThat(proxy.takeRequests()).isEmpty();
        assertThat(unfinishedUploads()).hasSize(4);

        store(Duration.ofSeconds(30)).abortWritesBefore(Instant.now().plusSeconds(600));
        assertThat(unfinishedUploads()).containsExactly("lab2/d");
    }

    @Test
    void aStoreThatIgnoresTheConditionLetsBothWritersWin() throws IOException {
        proxy.always(Mishap.IGNORED_CONDITION);

        assertThat(store.create("date=1/key", file("first"))).isTrue();
        assertThat(store.create("date=1/key", file("second"))).isTrue();
    }

    private void everyUseFails(ObjectStore failing, String advice) {
        List<ThrowingCallable> uses = List.of(
                () -> failing.find("key"),
                () -> failing.read("key"),
                () -> failing.list("key"),
                () -> failing.folders("key"),
                () -> failing.copy("key", "key2"),
                () -> failing.delete("key"),
                () -> failing.put("key", file("text")),
                () -> failing.create("key", file("text")));
        assertThat(uses)
                .allSatisfy(use -> assertThatThrownBy(use)
                        .isInstanceOf(BucketException.class)
                        .hasMessageContainingAll(failing.address("key"), advice));
    }

    private ObjectStore store(Duration silence) {
        return new BucketStore(
                BucketAddress.parse(bucket.url("lab")),
                bucket.behind(proxy).endpoint(),
                new BucketLimits(PART_BYTES, 2, silence, Duration.ofMillis(1)));
    }

    private static boolean isOpenOn(Path descriptor, Path file) {
        try {
            return Files.readSymbolicLink(descriptor).equals(file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private static boolean isPartOfUpload(Request request) {
        return request.target().contains("uploadId");
    }

    private List<String> unfinishedUploads() {
        return plain.listMultipartUploads(list -> list.bucket(bucket.name())).uploads().stream()
                .map(MultipartUpload::key)
                .toList();
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "local", ""), text);
    }

    private Path randomFile(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return Files.write(folder.resolve("random"), bytes);
    }
}
