package io.clpulse.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.Severity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** What a traced and explained test leaves, with markup and a terminal's commands in its texts. */
public final class SampleEvidence {
    public static final String SOURCE = "// <img src=x onerror=document.title=1> \033[2J\n"
            + "#define FILLER\n".repeat(100)
            + "__kernel void scale(__global float *out) {\n    out[get_global_id(0)] *= 2;\n}\n";
    public static final String LOG = "1:9: error: <b>half</b> needs cl_khr_fp16";
    public static final String OPTIONS = "-D SECRET=1";

    private SampleEvidence() {}

    /** It takes several chunks. */
    public static byte[] reproducer() {
        byte[] data = new byte[600_000];
        new Random(1).nextBytes(data);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            ZipEntry entry = new ZipEntry("out.bin");
            entry.setTime(0);
            zip.putNextEntry(entry);
            zip.write(data);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** The options of its failed build are withheld. */
    public static void give(RunSink run, String test) {
        EvidenceWriter evidence = new EvidenceWriter(run);
        ProgramBuild failed = Payloads.build(test, null, 1, "failed", ProgramForm.SOURCE, "clBuildProgram");
        failed.setError(-11);
        failed.setSourceHash(evidence.write("__kernel void halve(half x) {}"));
        failed.setLogHash(evidence.write(LOG));
        failed.setOptionsHash(ContentHash.of(OPTIONS.getBytes(UTF_8)));
        run.emit(new EvidenceChunk(failed.getOptionsHash(), (long) OPTIONS.length(), 0L, null, false, false));
        run.emit(failed);
        run.emit(Payloads.apiError(test, null, 1, "clCreateBuffer", -61, 2));
        run.emit(Payloads.apiError(test, null, 1, "clCreateBuffer", -61, 1));
        run.emit(new Notice(Severity.INFO, "it hung", test, null, "wait_for_device\nclFinish\nmain", "clFinish"));

        KernelFinding finding = Payloads.finding(test, FindingKind.WRONG_OUTPUT, "launch 3 writes other values");
        finding.setKernel("scale");
        finding.setLaunchIndex(3L);
        finding.setReference("cpu");
        finding.setNotes("A pipe could not be captured.");
        finding.setDetailHash(evidence.write("out[7]: expected 1.5, got 3"));
        finding.setSourceHash(evidence.write(SOURCE));
        finding.setReproducerHash(evidence.write(reproducer()));
        run.emit(finding);
    }
}
