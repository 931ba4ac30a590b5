package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Status;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the Khronos CTS's test programs print, one after another. */
public final class CtsConsole implements LineReader {
    private static final Pattern SEED = Pattern.compile("Initializing random seed to (\\d{1,10})\\.");
    private static final Pattern REQUEST = Pattern.compile("Requesting \\S+ device based on ");
    private static final String DEVICE = "Compute Device Name = ";

    private final Results results;
    private final String prefix;
    private final CtsFacts facts;
    private final ResultPage page;
    private CtsProgram program;
    private boolean requested;
    private boolean complete = true;
    private boolean anyProgram;

    public CtsConsole(Results results) {
        this(results, "");
    }

    /** The prefix goes before each test's name. */
    CtsConsole(Results results, String prefix) {
        this.results = results;
        this.prefix = prefix;
        this.facts = new CtsFacts(results);
        this.page = new ResultPage(results);
        this.program = new CtsProgram(results, prefix);
        results.program().ifPresent(binary -> CtsFacts.describeBinary(binary, results));
    }

    public static boolean opens(String line) {
        String text = line.stripLeading();
        return text.startsWith(DEVICE)
                || (text.startsWith("Initializing") && SEED.matcher(text).lookingAt())
                || (text.startsWith("Requesting") && REQUEST.matcher(text).lookingAt())
                || CtsSummary.of(text).isPresent()
                || ResultPage.opens(text);
    }

    @Override
    public void read(String indented) {
        String line = indented.strip();
        Matcher seed = SEED.matcher(line);
        boolean seeds = line.contains("Initializing") && seed.find();
        boolean requests =
                line.startsWith("Requesting") && REQUEST.matcher(line).lookingAt();
        if (seeds || requests || line.startsWith(DEVICE)) {
            if (program.hasEnded() || ((seeds || requests) && requested)) {
                nextProgram(Status.INCOMPLETE);
            }
            requested |= !seeds;
            program.begin();
            CtsFacts.describeBinary("", results);
        }
        if (seeds) {
            results.facts().seed(Long.parseLong(seed.group(1)));
        }
        if (!program.hasBegun() || program.hasEnded()) {
            page.read(line);
        }
        facts.read(line);
        if (program.hasEnded()
                && (CtsProgram.isStart(line) || CtsSummary.of(line).isPresent())) {
            nextProgram(Status.INCOMPLETE);
        }
        program.read(line);
    }

    @Override
    public boolean isBetweenPrograms() {
        return program.hasEnded();
    }

    @Override
    public boolean claims(String line) {
        return program.endsOpenTest(line);
    }

    /** Whether a test has started and has no verdict yet. */
    boolean isInTest() {
        return program.isInTest();
    }

    /** Whether no program has shown itself. */
    boolean isIdle() {
        return !anyProgram && !program.hasBegun();
    }

    @Override
    public long heldFrom() {
        return program.heldFrom();
    }

    @Override
    public boolean finish(Status fate) {
        CtsFacts.describeBinary("", results);
        boolean cutInHeader = program.hasEnded()
                && !results.line().terminated()
                && beginsHeader(results.line().text());
        nextProgram(fate);
        page.check();
        return complete && anyProgram && !cutInHeader;
    }

    private void nextProgram(Status fate) {
        if (program.hasBegun()) {
            anyProgram = true;
            complete &= program.finish(fate);
            page.endProgram();
            results.origin().endProgram();
        }
        program = new CtsProgram(results, prefix);
        requested = false;
    }

    private static boolean beginsHeader(String cutLine) {
        return !cutLine.isBlank()
                && "Initializing random seed to ".startsWith(cutLine.strip().replaceFirst("\\d+$", ""));
    }
}
