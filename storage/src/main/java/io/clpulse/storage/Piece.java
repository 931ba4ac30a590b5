package io.clpulse.storage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The runs that go into one file of a rewrite, and how many rows they have. */
record Piece(List<String> runIds, long rows) {
    /** Small lanes share a file up to here, since reading so many rows costs about as much as opening a file. */
    static final long FEWEST_ROWS = 8192;

    private static final long MOST_ROWS = 250_000;

    /** Cuts between lanes, and between the runs of a lane that is large. */
    static List<Piece> cut(Collection<List<String>> lanes, Map<String, Long> rowsByRun) {
        List<Piece> pieces = new ArrayList<>();
        List<String> runIds = new ArrayList<>();
        long rows = 0;
        for (List<String> lane : lanes) {
            for (int index = 0; index < lane.size(); index++) {
                if (rows >= (index == 0 ? FEWEST_ROWS : MOST_ROWS)) {
                    pieces.add(new Piece(runIds, rows));
                    runIds = new ArrayList<>();
                    rows = 0;
                }
                runIds.add(lane.get(index));
                rows += rowsByRun.getOrDefault(lane.get(index), 0L);
            }
        }
        pieces.add(new Piece(runIds, rows));
        return pieces;
    }
}
