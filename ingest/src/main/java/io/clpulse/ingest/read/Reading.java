package io.clpulse.ingest.read;

import io.clpulse.schemas.avro.Ending;
import java.io.IOException;

/** An input whose format has been found, ready to be read to its end. */
record Reading(Format format, Rest rest) {
    interface Rest {
        Ending read() throws IOException;
    }
}
