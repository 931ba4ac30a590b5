package io.clpulse.storage;

import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.tables.StoredTable;
import java.util.List;

/** How the rows of a table are laid out in files, once their day is over. */
enum Layout {
    /** Each row stays in the folder of its day, which pruning and outside readers go by. */
    BY_DAY,
    /** What is derived from runs is merged across days, and the runs of a lane lie together. */
    BY_LANE,
    /** Merged across days, and never narrowed to runs. */
    WHOLE;

    static Layout of(StoredTable table) {
        List<Column> columns = table.columns();
        if (table == StoredTable.REJECTS || columns.get(1).name().equals("seq")) {
            return BY_DAY;
        }
        return isOfRuns(table) ? BY_LANE : WHOLE;
    }

    /** Whether each row belongs to one run. An alert belongs to its lane, whichever run raised it. */
    static boolean isOfRuns(StoredTable table) {
        return table != StoredTable.ALERT_VERSIONS && table.columns().get(0).isRunId();
    }
}
