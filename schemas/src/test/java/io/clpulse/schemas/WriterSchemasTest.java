package io.clpulse.schemas;

import static io.clpulse.schemas.LaterRelease.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.Unread.Loss;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.problem.InputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WriterSchemasTest {
    private static final Map<String, List<Double>> EXTRA = Map.of("clocks", List.of(1.5, 2.5));

    private final Codec<Event> codec = Codec.events();
    private final Event verdict = event("run", 3, Payloads.verdict("größe", "x", 2, Status.CRASH));
    private final LaterRelease later = learned(Event.getClassSchema());

    @Test
    void aLaterSchemaIsUnknownUntilItIsAnnounced() throws UndecodableException {
        LaterRelease other = LaterRelease.ofEvents();
        assertThatThrownBy(() -> codec.decode(other.encode(verdict))).hasMessageStartingWith("unknown Event schema");

        WriterSchemas.learn(other.announcement());

        assertThat(codec.decode(other.encode(verdict))).isEqualTo(verdict);
        assertThat(codec.unread()).isNull();
        assertThat(WriterSchemas.isReleased(other.fingerprint())).isFalse();
    }

    @Test
    void addedFieldsAreDroppedAtAnyDepthAndTheLossIsTold() throws UndecodableException {
        RunInfo info = new RunInfo();
        info.setProperties(Map.of("a", "b", "c", ""));
        info.setStartedAt(Instant.ofEpochMilli(-5));
        Event started = event("run", 0, new RunStarted(info));

        assertThat(codec.decode(later.encode(started, run -> ((GenericRecord) run.get("info")).put("extra", EXTRA))))
                .isEqualTo(started);
        assertThat(codec.unread()).isEqualTo(new Unread(Loss.DETAIL, "the field extra", later.fingerprint()));
        codec.decode(codec.encode(started));
        assertThat(codec.unread()).isNull();
    }

    @Test
    void anUnknownSymbolIsNeverGoodUnlessItsWriterSaysSo() throws UndecodableException {
        assertThat(payloadOf(later.encode(verdict, LaterRelease.symbol("status", "ODD"))))
                .isEqualTo(Payloads.verdict("größe", "x", 2, Status.INCOMPLETE));
        assertThat(codec.unread()).isEqualTo(new Unread(Loss.OUTCOME, "the Status ODD", later.fingerprint()));
        assertThat(payloadOf(later.encode(
                        event("run", 1, new RunFinished(Ending.COMPLETED)), LaterRelease.symbol("ending", "ODD"))))
                .isEqualTo(new RunFinished(Ending.LOST));
        assertThat(payloadOf(later.encode(
                        event("run", 1, Payloads.notice(Severity.INFO, "hot")),
                        LaterRelease.symbol("severity", "ODD"))))
                .isEqualTo(Payloads.notice(Severity.INCOMPLETE, "hot"));

        assertThat(payloadOf(later.encode(verdict, LaterRelease.symbol("status", "ALIKE"))))
                .isEqualTo(Payloads.verdict("größe", "x", 2, Status.PASS));
        assertThat(codec.unread()).extracting(Unread::loss).isEqualTo(Loss.DETAIL);
    }

    @Test
    void anUnknownKindKeepsItsPlaceAndKeepsTheRunFromPassingUnlessItIsIgnorable() throws UndecodableException {
        assertThat(codec.decode(later.encodeAs(verdict, "Power", 2.5f))).isEqualTo(event("run", 3, new Heartbeat()));
        assertThat(codec.unread()).extracting(Unread::loss).isEqualTo(Loss.RECORD);

        Unread veto = new Unread(Loss.OUTCOME, "the kind Veto", later.fingerprint());
        assertThat(codec.decode(later.encodeAs(verdict, "Veto", "no"))).isEqualTo(event("run", 3, veto.notice()));
        assertThat(veto.notice().getSeverity()).isEqualTo(Severity.INCOMPLETE);
        assertThat(veto.notice().getMessage()).containsPattern(Unread.SCHEMA_IN_NOTICE);
    }

    @Test
    void summariesAndJudgementsAreReadTooButNeverGuessed() throws UndecodableException {
        LaterRelease summaries = learned(Summary.getClassSchema());
        LaterRelease judgements = learned(Judgement.getClassSchema());
        Summary part = new Summary("run", 1L, 0, 2, Instant.EPOCH, new TestSummaries(List.of()));
        FailureMark mark = new FailureMark("a", null, Status.FAIL, Mark.KNOWN, Reason.BASELINE, "why", null);
        Judgement marks = new Judgement("run", 1L, "t", 0, 0L, Instant.EPOCH, new FailureMarks(0, List.of(mark, mark)));

        assertThat(Codec.judgements().decode(judgements.encode(marks))).isEqualTo(marks);
        assertThat(Codec.summaries().decode(summaries.encodeAs(part, "Power", 1f)))
                .isEqualTo(part);
        assertThatThrownBy(() -> Codec.summaries().decode(summaries.encodeAs(part, "Veto", "no")))
                .hasMessage("only a later release can read the kind Veto");
        assertThatThrownBy(() -> Codec.judgements().decode(judgements.encodeAs(marks, "Veto", "no")))
                .hasMessage("only a later release can read the kind Veto");
        assertThatThrownBy(() -> codec.decode(summaries.encode(part))).hasMessageStartingWith("unknown Event schema");
    }

    @Test
    void aDamagedValueOfALaterSchemaIsRefusedAndHarmsNoOther() throws UndecodableException {
        byte[] whole = later.encode(verdict, payload -> payload.put("extra", EXTRA));
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> codec.decode(cut)).isInstanceOf(UndecodableException.class);
        }
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 5_000; trial++) {
            byte[] value = whole.clone();
            value[random.nextInt(10, value.length)] = (byte) random.nextInt();
            try {
                codec.decode(value);
            } catch (UndecodableException e) {
                refused++;
            }
            assertThat(codec.decode(whole)).isEqualTo(verdict);
        }
        assertThat(refused).isGreaterThan(1_000);
    }

    @Test
    void endlessItemsOfNoBytesAreRefused() {
        String json = withField("{\"type\":\"array\",\"items\":\"null\"}");
        WriterSchemas.learn(json);
        byte[] today = codec.encode(verdict);
        byte[] endless = {-2, -1, -1, -1, -1, -1, -1, -1, 127, 0};
        ByteBuffer value = ByteBuffer.allocate(today.length + endless.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(today)
                .put(endless)
                .putLong(2, SchemaNormalization.parsingFingerprint64(new Schema.Parser().parse(json)));

        assertThatThrownBy(() -> codec.decode(value.array())).hasMessageStartingWith("damaged");
    }

    static Stream<Arguments> unusableSchemas() {
        String today = Event.getClassSchema().toString();
        return Stream.of(
                Arguments.of(withField("[\"null\",\"Event\"]"), "nested more than 20 deep"),
                Arguments.of(withField(doubling(60)), "nested more than 20 deep"),
                Arguments.of(withField(doubling(15)), "more than 10000 types"),
                Arguments.of(" ".repeat(200_000) + today, "larger than 128 KiB"),
                Arguments.of("[".repeat(100_000), "cannot use the writer's schema"),
                Arguments.of("\"string\"", "of no topic's records"),
                Arguments.of(today.replace("\"name\":\"status\"", "\"name\":\"state\""), "lacks the field status"),
                Arguments.of(
                        today.replace("\"seq\",\"type\":\"long\"", "\"seq\",\"type\":\"string\""), "long has become"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("unusableSchemas")
    void aSchemaThatIsIncompatibleOrTooCostlyIsRefused(String json, String reason) {
        assertThatThrownBy(() -> WriterSchemas.learn(json))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void onlySoManySchemasAreRemembered() {
        for (int count = 0; count < WriterSchemas.MOST_LEARNED; count++) {
            learned(Judgement.getClassSchema());
        }
        assertThat(WriterSchemas.isKnown(later.fingerprint())).isFalse();
    }

    /** Proxies and servers take 8 KiB of headers, and a relay's are in Base64. */
    @Test
    void todaysAnnouncementsFitInAnHttpHeader() {
        assertThat(Stream.of(Event.getClassSchema(), Summary.getClassSchema(), Judgement.getClassSchema()))
                .allSatisfy(schema -> assertThat(WriterSchemas.announce(schema)).hasSizeLessThan(4096));
    }

    private Object payloadOf(byte[] value) throws UndecodableException {
        return codec.decode(value).getPayload();
    }

    private static LaterRelease learned(Schema today) {
        LaterRelease release = new LaterRelease(today);
        WriterSchemas.learn(release.announcement());
        return release;
    }

    private static String doubling(int levels) {
        String type = "{\"type\":\"record\",\"name\":\"W0\",\"fields\":[]}";
        for (int level = 1; level < levels; level++) {
            type = """
                    {"type":"record","name":"W%d","fields":[{"name":"a","type":%s},{"name":"b","type":"W%d"}]}""".formatted(level, type, level - 1);
        }
        return type;
    }

    private static String withField(String type) {
        String today = Event.getClassSchema().toString();
        return today.substring(0, today.lastIndexOf(']')) + ",{\"name\":\"added\",\"type\":" + type + "}]}";
    }
}
