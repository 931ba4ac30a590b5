package io.clpulse.query.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.LogPiece;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.TestArchive;
import io.clpulse.query.questions.Trend;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionWireTest extends ArchiveFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"scope": {}, "limit": 1, "colour": "red"} | colour
            {"scope": {"host": "a"}, "limit": 1}       | host
            {"limit": 1}                               | scope cannot be null
            {"scope": {}, "limit": -1}                 | limit cannot be -1
            {"scope": {}}                              | null
            null                                       | the request cannot be null
            {"scope": {}, "limit": 1} 2                | Trailing token
            """)
    void aQuestionThatCannotBeTakenWholeIsRefused(String json, String message) {
        assertThatThrownBy(() -> QuestionWire.question("list-trends", json))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anOlderCommandMayLeaveOutAFilter() {
        assertThat(QuestionWire.question("list-trends", "{\"scope\": {}, \"limit\": 1}"))
                .contains(new Question.ListTrends(Scope.ALL, null, 1));
        assertThat(QuestionWire.question("the-future", "{}")).isEmpty();
    }

    @Test
    void anAnswerMayHaveMoreFieldsButNotFewer() throws IOException {
        Question<Lane> lanes = new Question.LaneNames();

        assertThat(read(lanes, gzip("{\"suite\": \"s\", \"device\": \"d\", \"colour\": 1}")))
                .containsExactly(new Lane("s", "d"));
        assertThatThrownBy(() -> read(lanes, gzip("{\"suite\": \"s\"}"))).isInstanceOf(JsonProcessingException.class);
    }

    @Test
    void aCutAnswerIsNoShortOne() throws IOException {
        byte[] whole = gzip("{\"suite\": \"s\", \"device\": \"d\"}");

        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(new Question.LaneNames(), cut)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aRunIsSpelledOutOnceHoweverManySeriesCiteIt() throws IOException {
        archive.run(1)
                .launch("t", 1, "a", "1", 10)
                .launch("t", 1, "b", "1", 20)
                .test("t", Status.PASS)
                .end();
        Question<Found<Trend>> trends = new Question.ListTrends(Scope.ALL, null, 10);

        byte[] answer = answer(trends);

        assertThat(new GZIPInputStream(new ByteArrayInputStream(answer)))
                .asString(UTF_8)
                .containsOnlyOnce("started_at");
        assertThat(read(trends, answer)).containsExactly(archive.questions().trends(Scope.ALL, null, 10));
        assertThat(read(trends, answer).get(0).listed()).hasSize(2);
    }

    @Test
    void aLogTravels() throws IOException {
        TestArchive.NewRun run = archive.run(1);
        LogChunk chunk = new LogChunk();
        chunk.setGzip(ByteBuffer.wrap(gzip("hello")));
        run.emit(chunk);
        Question<LogPiece> log = new Question.LogAfter(run.end(), -1, 10);

        assertThat(read(log, answer(log)).get(0).text()).asString(UTF_8).isEqualTo("hello");
    }

    private byte[] answer(Question<?> question) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        QuestionWire.writeAnswer(question, archive.questions(), bytes);
        return bytes.toByteArray();
    }

    private static <A> List<A> read(Question<A> question, byte[] answer) throws IOException {
        List<A> parts = new ArrayList<>();
        QuestionWire.readAnswer(question, new ByteArrayInputStream(answer), parts::add);
        return parts;
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(bytes)) {
            zipped.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
