package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/**
 * A checkpoint and the manifests that follow it, in {@code _manifests/FIRST/live/}. It is absent, then live, then
 * retired.
 *
 * @param first the number of its first manifest
 */
record Generation(ArchiveSite site, long first) {
    static final String LIVE = "live";
    static final String FENCE = "fence";
    static final String CHECKPOINT = "checkpoint";
    static final String LEDGER = "ledger";
    private static final String MANIFEST = ".manifest";

    /** The newest first, which may still be being created. */
    static List<Generation> all(ArchiveSite site) throws IOException {
        return site.store().folders(Keys.MANIFESTS).stream()
                .filter(Generation::isNumber)
                .map(Long::valueOf)
                .sorted(Comparator.reverseOrder())
                .map(first -> new Generation(site, first))
                .toList();
    }

    static Generation newest(ArchiveSite site) throws IOException {
        for (Generation generation : all(site)) {
            if (generation.exists()) {
                return generation;
            }
        }
        throw new NoSuchFileException(site.store().address(new Generation(site, 0).folder()));
    }

    String manifest(long number) {
        return live() + '/' + number + MANIFEST;
    }

    /** -1 when it has none. */
    long lastManifest() throws IOException {
        return site.store().list(live()).stream()
                .map(Entry::name)
                .filter(name -> name.endsWith(MANIFEST))
                .map(name -> name.replace(MANIFEST, ""))
                .filter(Generation::isNumber)
                .mapToLong(Long::parseLong)
                .max()
                .orElse(-1);
    }

    /** The manifests from this number on, up to the first that is absent. */
    List<Manifest> read(long from, int most) throws IOException {
        Map<Long, Manifest> found = new ConcurrentHashMap<>();
        site.each(LongStream.range(from, from + most).boxed().toList(), number -> {
            try {
                found.put(number, read(manifest(number)));
            } catch (NoSuchFileException e) {
                // Not committed yet.
            }
        });
        return LongStream.range(from, from + most)
                .boxed()
                .takeWhile(found::containsKey)
                .map(found::get)
                .toList();
    }

    boolean exists() throws IOException {
        return site.fencing().exists(this);
    }

    boolean isLive() throws IOException {
        return site.holds(checkpoint());
    }

    Contents readCheckpoint() throws IOException {
        String address = site.store().address(ledger());
        Entry stored = site.store().find(ledger()).orElseThrow(() -> new NoSuchFileException(address));
        // An archive that takes another's place uses its keys again.
        String name =
                "ledger-" + UUID.nameUUIDFromBytes((address + stored.bytes() + stored.modified()).getBytes(UTF_8));
        Contents contents = new Contents(new IdentityIndex(site.local().fetch(ledger(), name, copy -> {})));
        contents.apply(read(checkpoint()));
        return contents;
    }

    void create(Contents contents) throws IOException {
        site.fencing().create(this, contents);
    }

    void retire() throws IOException {
        site.fencing().retire(this);
    }

    String folder() {
        return Keys.MANIFESTS + '/' + first;
    }

    String live() {
        return folder() + '/' + LIVE;
    }

    String fence() {
        return folder() + '/' + FENCE;
    }

    String checkpoint() {
        return live() + '/' + CHECKPOINT;
    }

    String ledger() {
        return live() + '/' + LEDGER;
    }

    private Manifest read(String key) throws IOException {
        String text = new String(site.store().read(key), UTF_8);
        try {
            return Manifest.parse(text);
        } catch (RuntimeException e) {
            throw new IOException("%s is damaged (%s)".formatted(site.store().address(key), e.getMessage()), e);
        }
    }

    private static boolean isNumber(String name) {
        return !name.isEmpty() && name.length() <= 18 && name.chars().allMatch(Character::isDigit);
    }
}
