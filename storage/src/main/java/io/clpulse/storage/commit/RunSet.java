package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Run ids as their sorted checksums, since ids need follow neither time nor lanes. Two sets can seem to share a run that
 * they do not, and never the reverse.
 *
 * @param word the checksums in Base64, as a manifest holds them. They are decoded only for a question about them.
 */
public record RunSet(String word) {
    public static RunSet of(Collection<String> runIds) {
        return ofChecksums(runIds.stream().map(RunSet::checksum).toList());
    }

    public static RunSet ofChecksums(Collection<Integer> checksums) {
        int[] sums = checksums.stream().mapToInt(Integer::intValue).sorted().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * sums.length);
        bytes.asIntBuffer().put(sums);
        return new RunSet(Base64.getEncoder().withoutPadding().encodeToString(bytes.array()));
    }

    /** Sorted. */
    public int[] checksums() {
        IntBuffer stored = ByteBuffer.wrap(Base64.getDecoder().decode(word)).asIntBuffer();
        int[] sums = new int[stored.remaining()];
        stored.get(sums);
        return sums;
    }

    /** Those of the files that can hold a row of these runs, in their order. */
    public List<DataFile> filesAmong(List<DataFile> files) {
        int[] wanted = checksums();
        List<DataFile> found = new ArrayList<>();
        for (DataFile file : files) {
            RunSet held = file.bounds().runs();
            if (held == null || overlap(wanted, held.checksums())) {
                found.add(file);
            }
        }
        return found;
    }

    private static boolean overlap(int[] first, int[] second) {
        int[] shorter = first.length < second.length ? first : second;
        int[] longer = first.length < second.length ? second : first;
        for (int sum : shorter) {
            if (Arrays.binarySearch(longer, sum) >= 0) {
                return true;
            }
        }
        return false;
    }

    public static int checksum(String runId) {
        CRC32 sum = new CRC32();
        sum.update(runId.getBytes(UTF_8));
        return (int) sum.getValue();
    }
}
