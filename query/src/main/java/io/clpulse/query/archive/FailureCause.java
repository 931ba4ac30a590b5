package io.clpulse.query.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Row;
import java.util.Set;
import java.util.UUID;

/** What the failures of one group share, in any run. */
record FailureCause(String status, FailureSignature signature) {
    static final Set<Status> FAILURES = Set.of(Status.FAIL, Status.CRASH, Status.TIMEOUT, Status.UNEXPECTED_PASS);

    static FailureCause of(Row row) {
        return new FailureCause(
                row.text("status"), FailureSignature.of(row.textOrNull("message"), row.textOrNull("location")));
    }

    String id() {
        String text = status + '\n' + signature.location() + '\n' + signature.message();
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
    }
}
