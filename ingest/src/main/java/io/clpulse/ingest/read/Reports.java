package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.acl.AclJson;
import io.clpulse.ingest.cts.CtsJson;
import io.clpulse.ingest.gtest.GtestJson;
import io.clpulse.ingest.gtest.GtestParallelJson;
import io.clpulse.ingest.gtest.GtestReport;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.junit.JunitDialect;
import io.clpulse.ingest.junit.XmlReport;
import io.clpulse.ingest.piglit.PiglitJson;
import io.clpulse.ingest.piglit.PiglitJunit;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.avro.Ending;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats that are one JSON or XML document, told apart by their first telling words. */
final class Reports {
    private interface DocumentReader {
        Ending read(Reader text, Results results) throws IOException;
    }

    private record Report(Format format, char opening, Pattern sign, DocumentReader reader) {
        Report(Format format, char opening, String sign, DocumentReader reader) {
            this(format, opening, Pattern.compile(sign), reader);
        }
    }

    private static final int HEAD_BYTES = Limits.MIB;
    /** A log's line may start with a brace, where JSON goes on with a quoted name. */
    private static final Pattern BRACED_PREFIX = Pattern.compile("\\{\\s*+[^\"]");

    private static final Pattern XML_HEAD_END = Pattern.compile("<testcase[\\s>/]|</testsuites?>");

    /** Of several XML dialects, the last is the default. */
    private static final List<Report> ALL = List.of(
            new Report(Format.GTEST_JSON, '{', "\"testsuites\"\\s*+:", GtestJson::read),
            new Report(
                    Format.GTEST_PARALLEL_JSON,
                    '{',
                    "\"(?:path_delimiter|num_failures_by_type|actual)\"\\s*+:",
                    GtestParallelJson::read),
            new Report(Format.CTS_JSON, '{', "\"cmd\"\\s*+:", CtsJson::read),
            new Report(
                    Format.PIGLIT_JSON,
                    '{',
                    "\"(?:results_version|TestrunResult|time_elapsed|clinfo|glxinfo|uname|returncode)\"",
                    PiglitJson::read),
            new Report(
                    Format.ACL_JSON,
                    '{',
                    "arm_compute_version|\"(?:CommandLine|Dataset mode|expected_errors|measurements)\"\\s*+:",
                    AclJson::read),
            new Report(
                    Format.JUNIT,
                    '<',
                    "<testsuites\\s[^<]*?(?:name=\"AllTests\"|cv_version=)",
                    (text, results) -> XmlReport.read(text, results, new GtestReport(results))),
            new Report(
                    Format.JUNIT,
                    '<',
                    "<testsuite\\s[^<]*?name=\"piglit\"",
                    (text, results) -> XmlReport.read(text, results, new PiglitJunit(results))),
            new Report(
                    Format.JUNIT,
                    '<',
                    "<testsuites?[\\s>/]",
                    (text, results) -> XmlReport.read(text, results, new JunitDialect(results))));

    private Reports() {}

    /** Looks ahead no further than it must, and leaves the stream where it was unless the reading is used. */
    static Optional<Reading> detect(Lookahead input, @Nullable Format forced, Results results) throws IOException {
        String head = input.head().stripLeading();
        while (head.isEmpty() && input.grow(HEAD_BYTES)) {
            head = input.head().stripLeading();
        }
        char opening = head.isEmpty() ? ' ' : head.charAt(0);
        List<Report> candidates = ALL.stream()
                .filter(report -> report.opening() == opening && (forced == null || report.format() == forced))
                .toList();
        while (opening == '{' && head.substring(1).isBlank() && input.grow(HEAD_BYTES)) {
            head = input.head().stripLeading();
        }
        if (candidates.isEmpty()
                || (forced == null && BRACED_PREFIX.matcher(head).lookingAt())) {
            return Optional.empty();
        }
        Optional<Report> found = Optional.empty();
        boolean more = true;
        while (found.isEmpty() && more) {
            if (opening == '{' || XML_HEAD_END.matcher(input.head()).find()) {
                found = firstSigned(candidates, input.head());
            }
            more = found.isEmpty() && input.grow(HEAD_BYTES);
        }
        return found.or(() -> firstSigned(candidates, input.head()))
                .or(() -> Optional.ofNullable(forced == null ? null : candidates.get(candidates.size() - 1)))
                .map(report ->
                        new Reading(report.format(), () -> report.reader().read(text(input), results)));
    }

    private static Optional<Report> firstSigned(List<Report> candidates, String head) {
        return candidates.stream()
                .filter(report -> report.sign().matcher(head).find())
                .findFirst();
    }

    /** XML allows nothing before its declaration. */
    private static Reader text(Lookahead input) throws IOException {
        InputStream bytes = input.whole();
        bytes.skipNBytes(input.head().length() - input.head().stripLeading().length());
        return new InputStreamReader(bytes, UTF_8);
    }
}
