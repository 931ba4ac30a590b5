package io.clpulse.schemas;

import java.util.Locale;

/** Enum symbols are upper case in Avro, and lower case wherever a user meets them. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> symbol) {
        return symbol.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E parse(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }
}
