package io.clpulse.storage.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityIndexTest {
    private static final int NUMBERS = 120;

    @Test
    void itAnswersAsBitSetsDoAcrossCheckpoints(@TempDir Path directory) throws IOException {
        Random random = new Random(1);
        Map<String, BitSet> model = new HashMap<>();
        IdentityIndex identities = new IdentityIndex();
        for (int step = 0; step < 3000; step++) {
            String key = Integer.toString(random.nextInt(150), 4);
            int first = random.nextInt(NUMBERS);
            int last = first + random.nextInt(6);
            BitSet expected = model.computeIfAbsent(key, absent -> new BitSet());
            Ranges claim = new Ranges();
            claim.add(first, last);
            Ranges held = identities.get(key);

            assertThat(held.covers(first, last)).isEqualTo(expected.nextClearBit(first) > last);
            assertThat(held.ceiling(first)).isEqualTo(expected.nextSetBit(first));
            assertThat(claim.overlaps(held))
                    .isEqualTo(!expected.get(first, last + 1).isEmpty());

            identities.add(Map.of(key, claim));
            expected.set(first, last + 1);
            if (random.nextInt(100) == 0) {
                identities.writeTo(directory.resolve("identities" + step));
                identities = new IdentityIndex(directory.resolve("identities" + step));
            }
        }
    }
}
