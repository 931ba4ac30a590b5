package io.clpulse.server.web.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CursorTest {
    private final Random random = new Random(1);

    @Test
    void anIdGivesBackItsCursor() {
        for (int trial = 0; trial < 1000; trial++) {
            long[] offsets = random.longs(random.nextInt(40))
                    .map(offset -> offset >>> random.nextInt(1, 64))
                    .toArray();
            Cursor cursor = new Cursor(random.nextInt(), offsets);
            assertThat(Cursor.parse(cursor.id())).contains(cursor);
        }
    }

    @Test
    void anyOtherTextIsRefusedOrReadAsSomeCursor() {
        int refused = 0;
        for (int trial = 0; trial < 5000; trial++) {
            byte[] bytes = new byte[random.nextInt(12)];
            random.nextBytes(bytes);
            Optional<Cursor> cursor = Cursor.parse(Base64.getUrlEncoder().encodeToString(bytes));
            cursor.ifPresent(read -> assertThat(Cursor.parse(read.id())).contains(read));
            refused += cursor.isEmpty() ? 1 : 0;
        }
        assertThat(refused).isBetween(1, 4999);
    }
}
