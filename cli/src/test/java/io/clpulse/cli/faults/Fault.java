package io.clpulse.cli.faults;

import java.util.Random;

/** Something that goes wrong. Injecting it includes the repair that an operator would make. */
record Fault(String name, Injection injection, boolean inShortForm) {
    Fault(String name, Injection injection) {
        this(name, injection, true);
    }

    /** For a fault whose repair takes longer than the test suite can spare. */
    Fault inLongFormOnly() {
        return new Fault(name, injection, false);
    }

    interface Injection {
        /** Returns what it struck. */
        String inject(Random random) throws Exception;
    }
}
