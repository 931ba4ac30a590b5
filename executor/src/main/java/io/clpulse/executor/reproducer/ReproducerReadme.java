package io.clpulse.executor.reproducer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CapturedDevice;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.diagnosis.Manifestation;
import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A reproducer's page for a bug report. All that a program or a driver said is in code blocks. */
final class ReproducerReadme {
    private static final String PIGLIT = """
            ## As a regression test

            `%1$s` is the same in piglit's format: `cl-program-tester %1$s`, or `clpulse run %1$s`.
            """.formatted(PiglitCase.FILE);

    private ReproducerReadme() {}

    static String text(String test, Diagnosis diagnosis, Map<String, String> variables, boolean hasPiglit) {
        Diagnosis.Culprit culprit = requireNonNull(diagnosis.culprit());
        Map<String, @Nullable String> facts = new LinkedHashMap<>();
        facts.put("Finding", diagnosis.summary());
        facts.put("Kernel", culprit.kernel());
        facts.put("Test", test);
        CapturedDevice device = culprit.step().device();
        if (device != null) {
            facts.put("Device", device.name());
            facts.put("Platform", device.platform() + ", " + device.version());
            facts.put("Driver", device.driverVersion());
        }
        facts.put("Reference", diagnosis.reference());
        variables.forEach((name, value) -> facts.merge("Variables", name + "=" + value, (all, one) -> all + " " + one));
        String table = facts.entrySet().stream()
                .filter(fact -> fact.getValue() != null)
                .map(fact -> "%-10s %s".formatted(fact.getKey() + ":", fact.getValue()))
                .collect(joining("\n"));
        return """
                # An OpenCL fault: %s

                %s
                ## Expected and got

                %s
                ## To reproduce it

                    cc repro.c -o repro -lOpenCL -lm && ./repro

                It exits with 1 while the fault is there, with 0 on a good driver, and with 2 if it cannot try.
                `./repro NAME` takes the device whose name holds `NAME`.

                `kernel.*` is the program, and `argN.bin` the memory of argument N before the launch, where there are any.
                `argN.expected.bin` is that memory after it, and `argN.ignored.bin` has a 1 for each element that may differ.
                %s""".formatted(
                        Names.of(diagnosis.kind()).replace('_', ' '),
                        block(table),
                        block(contrast(culprit.manifestation()) + "\n\n" + diagnosis.detail()),
                        hasPiglit ? "\n" + PIGLIT : "");
    }

    private static String contrast(Manifestation manifestation) {
        if (manifestation instanceof Manifestation.Varies varies) {
            return "Expected: the same output from each of %d launches on the same input\nGot:      different outputs"
                    .formatted(varies.repeats());
        }
        if (manifestation instanceof Manifestation.Dies dies) {
            return "Expected: the call returns\nGot:      " + dies.cause();
        }
        if (manifestation instanceof Manifestation.Hangs hangs) {
            return "Expected: it ends\nGot:      no end within %d s"
                    .formatted(hangs.limit().toSeconds());
        }
        if (manifestation instanceof Manifestation.Refuses refuses) {
            return "Expected: CL_SUCCESS from %s\nGot:      %s"
                    .formatted(refuses.call(), ErrorCodes.describe(refuses.error()));
        }
        return "Expected: the reference's output\nGot:      other values";
    }

    private static String block(String text) {
        return text.strip()
                .lines()
                .map(line -> ("    " + line.replaceAll("[\\p{Cc}&&[^\t]]", "?")).stripTrailing() + "\n")
                .collect(joining());
    }
}
