package io.clpulse.cli.faults;

import java.util.Random;

/** Something that goes wrong. Injecting it includes the repair that an operator would make. */
record Fault(String name, Injection injection) {
    interface Injection {
        /** Returns what it struck. */
        String inject(Random random) throws Exception;
    }
}
