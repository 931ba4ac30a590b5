package io.clpulse.query.history;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.storage.Row;
import java.util.ArrayList;

/** Turns the rows of an alert's version, one for each affected test, back into records. */
public final class AlertRows {
    private AlertRows() {}

    /** Its list of tests is empty, for the caller to fill. */
    public static Alert withoutTests(Row row) {
        Alert alert = new Alert();
        alert.setAlertId(row.text("alert_id"));
        alert.setVersion((int) row.number("version"));
        alert.setKind(Names.parse(AlertKind.class, row.text("kind")));
        alert.setState(Names.parse(AlertState.class, row.text("state")));
        alert.setSuite(row.text("suite"));
        alert.setDevice(row.text("device"));
        alert.setTitle(row.text("title"));
        alert.setDetail(row.textOrNull("detail"));
        alert.setCause(row.textOrNull("cause"));
        alert.setArguments(row.textOrNull("arguments"));
        alert.setWithdrawn(Boolean.TRUE.equals(row.get("withdrawn")));
        alert.setLastGood(row.get("last_good_run_id") == null ? null : run(row, "last_good"));
        alert.setFirstBad(run(row, "first_bad"));
        alert.setRaised(run(row, "raised"));
        alert.setRaisedAt(row.instant("raised_at"));
        alert.setChanges(row.list("changes").stream().map(String.class::cast).toList());
        alert.setTestCount((int) row.number("test_count"));
        alert.setTests(new ArrayList<>());
        return alert;
    }

    public static AffectedTest test(Row row) {
        return new AffectedTest(
                row.textOrNull("test"),
                row.textOrNull("subtest"),
                row.textOrNull("series"),
                row.realOrNull("before"),
                row.realOrNull("after"),
                row.flag("recovered"),
                Boolean.TRUE.equals(row.get("gone")),
                row.textOrNull("kernel"),
                row.textOrNull("finding"));
    }

    static RunReference run(Row row, String prefix) {
        return new RunReference(
                row.text(prefix + "_run_id"),
                row.numberOrNull(prefix + "_position"),
                row.textOrNull(prefix + "_revision"));
    }
}
