package io.clpulse.ingest.harness;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.InputException;
import java.io.Reader;
import org.apache.commons.io.input.ProxyReader;

/** Refuses a report in which a single entry, the part that is held in memory whole, is past the limit. */
public final class EntryLimit extends ProxyReader {
    private long characters;

    public EntryLimit(Reader text) {
        super(text);
    }

    public void startEntry() {
        characters = 0;
    }

    @Override
    protected void afterRead(int count) {
        characters += count;
        if (characters > Limits.ENTRY_CHARACTERS) {
            throw new InputException(
                    "one entry is larger than the limit of %d MiB".formatted(Limits.ENTRY_CHARACTERS / Limits.MIB));
        }
    }
}
