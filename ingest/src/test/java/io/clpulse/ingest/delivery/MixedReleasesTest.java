package io.clpulse.ingest.delivery;

import static io.clpulse.schemas.LaterRelease.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.ingest.publish.LaterSpools;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.ingest.publish.SteppedClock;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.LaterRelease;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MixedReleasesTest {
    private static final byte[] TODAY = WriterSchemas.announce(Event.getClassSchema());

    @TempDir
    Path folder;

    private final LaterRelease later = LaterRelease.ofEvents();
    private final FakeDestination destination = new FakeDestination();

    @Test
    void aSpoolCarriesItsSchema() throws IOException {
        try (Publisher publisher = Publisher.spooling(folder, new SteppedClock(), SpoolAddress.NONE, spool -> {})) {
            OpenRun run = publisher.open(new RunInfo(), new RunInfo());
            run.finish(Ending.COMPLETED);
            try (DataFileReader<Object> spool =
                    new DataFileReader<>(new Spool(folder, run.id()).file().toFile(), new GenericDatumReader<>())) {
                assertThat(spool.getMeta(WriterSchemas.HEADER)).isEqualTo(TODAY);
            }
        }
    }

    @Test
    void aLaterReleasesSpoolIsSent() throws IOException, UndecodableException {
        LaterSpools.write(
                new Spool(folder, "run"),
                later,
                later.encodeAs(event("run", 0, new Heartbeat()), "Veto", "no"),
                later.encode(event("run", 1, new RunFinished(Ending.COMPLETED))));

        assertThat(ship()).isEmpty();
        assertThat(destination.seqs("run")).containsExactly(0L, 1L);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void evidenceThatCannotBeWithheldWithoutLossStaysInItsSpool() throws IOException, UndecodableException {
        EvidenceChunk secret = new EvidenceChunk("ab", 1L, 0L, ByteBuffer.wrap(new byte[1]), false, false);
        Spool spool = new Spool(folder, "run");
        LaterSpools.write(spool, later, later.encode(event("run", 0, secret), chunk -> chunk.put("extra", Map.of())));

        assertThat(ship()).contains("the field extra", "Send it with the version of clpulse that wrote it");
        assertThat(destination.topic).isEmpty();
        assertThat(spool.file()).exists();
    }

    @Test
    void aServerThatRefusesEventsGetsTheirSchemaFromThenOn() throws IOException {
        List<String> headers = new CopyOnWriteArrayList<>();
        HttpServer older = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        older.createContext("/", exchange -> {
            String schema = exchange.getRequestHeaders().getFirst(WriterSchemas.HEADER);
            headers.add(Objects.toString(schema, "none"));
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(schema == null ? 400 : 200, -1);
            exchange.close();
        });
        older.start();
        try {
            ServerDestination server = new ServerDestination(
                    URI.create("http://127.0.0.1:" + older.getAddress().getPort()), null);
            List<byte[]> events = List.of(Codec.events().encode(event("run", 0, new Heartbeat())));
            server.send("run", events).join();
            server.send("run", events).join();
        } finally {
            older.stop(0);
        }

        String announcement = Base64.getEncoder().encodeToString(TODAY);
        assertThat(headers).containsExactly("none", announcement, announcement);
    }

    /** Returns the obstacle, if there is one. */
    private String ship() throws UndecodableException {
        SteppedClock clock = new SteppedClock();
        try (Shipper shipper = new Shipper(folder, (spool, address) -> true, destination, clock)) {
            for (int step = 0; step < 3; step++) {
                shipper.step();
                destination.answer(1);
            }
            return shipper.obstacle().orElse("");
        }
    }
}
