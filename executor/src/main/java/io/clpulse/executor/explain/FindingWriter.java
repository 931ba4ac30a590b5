package io.clpulse.executor.explain;

import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.reproducer.Reproducer;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.EvidenceLimits;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.problem.Problems;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gives a diagnosis to its run as a finding with its evidence, and its reproducer to the user's folder. */
final class FindingWriter {
    private static final int NAME_CHARACTERS = 60;

    private final RunSink run;
    private final EvidenceWriter evidence;
    private final @Nullable Path reproducers;

    FindingWriter(RunSink run, @Nullable Path reproducers) {
        this.run = run;
        this.evidence = new EvidenceWriter(run);
        this.reproducers = reproducers;
    }

    Explanation writeUnexamined(String test, String reason) {
        KernelFinding finding = Payloads.finding(test, FindingKind.NONE, "not examined: " + reason);
        run.emit(finding);
        return new Explanation(finding, "", null);
    }

    /** The diagnosis's capture must still be there. */
    Explanation write(String test, Diagnosis diagnosis, Map<String, String> variables) throws IOException {
        KernelFinding finding =
                Payloads.finding(test, FindingKind.valueOf(diagnosis.kind().name()), diagnosis.summary());
        finding.setReference(diagnosis.reference());
        finding.setDetailHash(diagnosis.detail().isBlank() ? null : evidence.write(diagnosis.detail()));
        List<String> notes = new ArrayList<>(diagnosis.notes());
        Diagnosis.Culprit culprit = diagnosis.culprit();
        Path kept = null;
        if (culprit != null) {
            describe(finding, culprit);
            String name = folderName(test, culprit.kernel());
            try (ScratchFolder scratch = new ScratchFolder("clpulse-reproducer")) {
                Reproducer.write(scratch.path(), test, diagnosis, variables);
                zip(scratch.path(), name)
                        .ifPresentOrElse(
                                bytes -> finding.setReproducerHash(evidence.write(bytes)),
                                () -> notes.add(
                                        "the reproducer is too large to store with the run; --evidence keeps it"));
                kept = reproducers == null ? null : keep(scratch.path(), reproducers, name);
            } catch (IOException e) {
                notes.add("the reproducer could not be written: " + Problems.reason(e));
            }
        }
        finding.setNotes(notes.isEmpty() ? null : String.join("\n", notes));
        run.emit(finding);
        return new Explanation(finding, diagnosis.detail(), kept);
    }

    /** Letters, digits and a few marks, so that it is one harmless word to a shell and to unzip. */
    static String folderName(String test, @Nullable String kernel) {
        String name = StringUtils.right(test, NAME_CHARACTERS)
                + (kernel == null ? "" : "-" + StringUtils.left(kernel, NAME_CHARACTERS));
        String plain = StringUtils.stripStart(name.replaceAll("[^\\w.-]+", "_"), "._-");
        return plain.isEmpty() ? "reproducer" : plain;
    }

    private void describe(KernelFinding finding, Diagnosis.Culprit culprit) throws IOException {
        finding.setKernel(culprit.kernel());
        if (culprit.step() instanceof CapturedLaunch launch) {
            finding.setLaunchIndex((long) launch.number());
        }
        CapturedProgram program = programOf(culprit.step());
        CapturedBytes code = program == null ? null : program.code();
        if (program != null && code != null && program.form() != CapturedProgram.Form.BINARY) {
            String hash = evidence.write(code.read());
            finding.setSourceHash(hash);
            finding.setBuildId(ContentHash.buildId(hash, program.options()));
        }
    }

    private static @Nullable CapturedProgram programOf(CapturedStep step) {
        if (step instanceof CapturedCall call) {
            if (call.request() instanceof CapturedCall.SetArgument set) {
                return set.program();
            }
            return call.request() instanceof CapturedCall.NewKernel kernel ? kernel.program() : null;
        }
        return step instanceof CapturedLaunch launch ? launch.program() : ((CapturedBuild) step).program();
    }

    /** Empty if it would pass the limit for a piece of evidence. */
    private static Optional<byte[]> zip(Path folder, String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ThresholdingOutputStream bounded = new ThresholdingOutputStream(
                EvidenceLimits.PIECE_BYTES,
                full -> {
                    throw new IOException("the zip is full");
                },
                open -> bytes);
        try (Stream<Path> files = Files.walk(folder);
                ZipOutputStream zip = new ZipOutputStream(bounded)) {
            zip.setLevel(1);
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(name + "/" + folder.relativize(file)));
                Files.copy(file, zip);
            }
        } catch (IOException e) {
            if (bytes.size() < EvidenceLimits.PIECE_BYTES - EvidenceLimits.CHUNK_BYTES) {
                throw e;
            }
            return Optional.empty();
        }
        return Optional.of(bytes.toByteArray());
    }

    /** An earlier reproducer may have been edited, so none is replaced. */
    private static Path keep(Path written, Path parent, String name) throws IOException {
        Files.createDirectories(parent);
        for (int number = 1; ; number++) {
            Path place = parent.resolve(number == 1 ? name : name + "-" + number);
            try {
                Files.createDirectory(place);
            } catch (FileAlreadyExistsException taken) {
                continue;
            }
            FileUtils.copyDirectory(written.toFile(), place.toFile());
            return place.toAbsolutePath().normalize();
        }
    }
}
