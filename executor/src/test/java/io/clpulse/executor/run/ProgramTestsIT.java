package io.clpulse.executor.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ProgramTestsIT extends OnPocl {
    @Test
    void wrongValueIsCaughtForEveryType() throws IOException {
        List<String> sections = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (String sized :
                "char:1 uchar:1 short:2 ushort:2 int:4 uint:4 long:8 ulong:8 half:2 float:4 double:8".split(" ")) {
            String type = sized.split(":")[0];
            int bytes = 4 * Integer.parseInt(sized.split(":")[1]);
            sections.add(test(type, copy(type + "3[1] 1 2 3", type + "3[1] 1 2 3", bytes)));
            sections.add(test("wrong " + type, copy(type + "3[1] 1 2 4", type + "3[1] 1 2 3", bytes)));
            expected.addAll(List.of("pass types/" + type, "fail types/wrong " + type));
        }
        write("types", sections.toArray(String[]::new));
        expected.add("fail types");

        CollectedRun run = run();

        assertThat(run.verdicts()).isEqualTo(expected);
        assertThat(run.verdict("types/wrong ulong").getMessage()).startsWith("argument 0, ulong[2]: expected 3, got 4");
        assertThat(run.verdict("types/wrong ulong").getRerun()).isEqualTo("again types");
    }

    @Test
    void imagesAndSamplersAreSetAndCompared() throws IOException {
        String shape =
                " image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT\n";
        String keys = "kernel_name: shift\narg_out: 0 image float4 5 6 7 8 1 2 3 4" + shape
                + "arg_in: 1 image float4 1 2 3 4 5 6 7 8" + shape
                + "arg_in: 2 sampler normalized_coords 1 addressing_mode repeat filter_mode nearest";
        write(
                "image",
                test("wraps", keys),
                test("clamps", keys.replace("repeat", "clamp_to_edge")),
                test("too small", keys.replace("float4", "uchar4")));

        CollectedRun run = run();

        assertThat(run.verdicts()).startsWith("pass image/wraps", "fail image/clamps", "fail image/too small");
        assertThat(run.verdict("image/clamps").getMessage()).contains("float[4]", "4 of 8 wrong");
        assertThat(run.verdict("image/too small").getMessage()).contains("holds 32 bytes, but its values make 8");
    }

    @Test
    void lenientPassIsMarkedAndStrictFailsIt() throws IOException {
        write(
                "floats",
                test("lenient", copy("float[1] 1", "float[1] nan", 4)),
                test("honest", copy("float[1] nan", "float[1] nan", 4)),
                test("unwritten", copy("float[1] nan", "float[1] nan", 0)));

        CollectedRun run = run();
        strict = true;

        assertThat(run.verdicts()).startsWith("pass floats/lenient", "pass floats/honest", "fail floats/unwritten");
        assertThat(run.all(Verdict.class)).extracting(Verdict::getLenient).containsExactly(true, false, false, false);
        assertThat(run().verdicts()).startsWith("fail floats/lenient", "pass floats/honest");
    }

    @Test
    void duplicateNameHidesNoFailure() throws IOException {
        write("twice", test("same", WRONG), test("same", RIGHT));

        assertThat(run().verdicts()).containsExactly("fail twice/same", "pass twice/same (2)", "fail twice");
    }

    @Test
    void expectedMismatchMustHappenAndExcusesNoApiError() throws IOException {
        write(
                "inverted",
                "expect_test_fail: true\n",
                test("differs", WRONG),
                test("matches", RIGHT),
                test("rejected", WRONG + "\nglobal_size: 3 0 0\nlocal_size: 2 0 0"));

        CollectedRun run = run();

        assertThat(run.verdicts())
                .startsWith("pass inverted/differs", "fail inverted/matches", "fail inverted/rejected");
        assertThat(run.verdict("inverted/rejected").getMessage())
                .isEqualTo("clEnqueueNDRangeKernel failed with CL_INVALID_WORK_GROUP_SIZE");
        assertThat(run.all(Launch.class)).last().extracting(Launch::getError).isEqualTo(-54);
    }

    @Test
    void fileWithoutTestsIsOnlyBuilt() throws IOException {
        Files.writeString(folder.resolve("a-plain.cl"), KERNELS);
        Files.writeString(folder.resolve("b-broken.cl"), "kernel void k() { nonsense; }");
        Files.writeString(
                folder.resolve("c-refused.program_test"),
                "[config]\nexpect_build_fail: 1\n[program source]\nnonsense;");
        write("d-accepted", "expect_build_fail: true");
        Files.writeString(folder.resolve("e-junk.program_test"), "[config]\n[program binary]\njunk");

        CollectedRun run = run();

        assertThat(run.verdicts())
                .containsExactly("pass a-plain", "fail b-broken", "pass c-refused", "fail d-accepted", "fail e-junk");
        assertThat(run.verdict("b-broken").getMessage()).contains("CL_BUILD_PROGRAM_FAILURE", "nonsense");
        assertThat(run.verdict("e-junk").getMessage()).contains("clCreateProgramWithBinary");
    }

    @Test
    void malformedFileFailsAtItsLineAndTheOthersStillRun() throws IOException {
        Path bad = write("bad", "# clpulse: expected_failure\n", test("a", "colour: red"));
        write("good", test("a", RIGHT));

        CollectedRun run = run();

        assertThat(run.verdicts()).containsExactly("fail bad", "pass good/a", "pass good");
        assertThat(run.verdict("bad").getLocation()).isEqualTo(bad + ":6");
    }

    @Test
    void onlySkipsMakeNoPass() throws IOException {
        write("lacking", "require_device_extensions: cl_absent\n", test("a", RIGHT));
        write("large", test("a", RIGHT + "\nlocal_size: 1 1 1000000"));
        write("off", "# clpulse: disabled\n", test("a", CRASHING));
        write("unwanted", test("a", CRASHING));

        CollectedRun run = run();

        assertThat(run.verdicts())
                .containsExactly("skip lacking", "skip large/a", "skip large", "disabled off", "skip unwanted");
        assertThat(run.verdict("large").getMessage()).startsWith("local size 1x1x1000000 exceeds");
        assertThat(run.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void failureThatTheFileExpectsLeavesTheRunGreen() throws IOException {
        write("fixed", "# clpulse: expected_failure\n", test("a", RIGHT));
        write("known", "# clpulse: expected_failure\n", test("a", WRONG));

        CollectedRun run = run();

        assertThat(run.verdicts())
                .containsExactly("pass fixed/a", "pass fixed", "expected_fail known/a", "expected_fail known");
        assertThat(run.all(Notice.class)).extracting(Notice::getTest).containsExactly("fixed");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void missingProgramIsNotRunOrAnError() throws IOException {
        Files.writeString(folder.resolve("kernels.inc"), KERNELS);
        for (String name : List.of("absent", "kernels")) {
            Files.writeString(
                    folder.resolve(name + ".program_test"),
                    "[config]\nprogram_source_file: " + name + ".inc\n" + test("a", RIGHT));
        }

        assertThat(run().verdicts()).containsExactly("not_run absent", "pass kernels/a", "pass kernels");
        missingAssetsFail = true;
        assertThat(run().verdicts()).startsWith("fail absent");
    }

    private static String copy(String input, String output, int bytes) {
        return "kernel_name: copy\narg_out: 0 buffer %s\narg_in: 1 buffer %s\narg_in: 2 int %d"
                .formatted(output, input, bytes);
    }
}
