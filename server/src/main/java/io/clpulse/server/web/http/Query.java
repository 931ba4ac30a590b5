package io.clpulse.server.web.http;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.Names;
import io.vertx.ext.web.RoutingContext;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. A blank value counts as absent. */
public final class Query {
    private static final int DEFAULT_PAGE_SIZE = 100;

    private final RoutingContext context;

    private Query(RoutingContext context) {
        this.context = context;
    }

    /** Refuses other names than these: a misspelt filter or label would otherwise be dropped in silence. */
    public static Query of(RoutingContext context, String... names) {
        for (String name : context.queryParams().names()) {
            if (!List.of(names).contains(name)) {
                throw Refusal.badRequest("unknown parameter '%s'; this route takes %s"
                        .formatted(name, names.length == 0 ? "none" : String.join(", ", names)));
            }
            if (context.queryParam(name).size() > 1) {
                throw Refusal.badRequest("the parameter '" + name + "' is given more than once");
            }
        }
        return new Query(context);
    }

    /** Takes limit and offset besides these. */
    public static Query paged(RoutingContext context, String... names) {
        return of(
                context,
                Stream.concat(Stream.of(names), Stream.of("limit", "offset")).toArray(String[]::new));
    }

    public @Nullable String text(String name) {
        String value = context.queryParams().get(name);
        return value == null || value.isBlank() ? null : value;
    }

    public String required(String name) {
        String value = text(name);
        if (value == null) {
            throw Refusal.badRequest("the parameter '" + name + "' is required");
        }
        return value;
    }

    public @Nullable Long integer(String name) {
        String value = text(name);
        try {
            return value == null ? null : Long.valueOf(value);
        } catch (NumberFormatException e) {
            throw Refusal.badRequest("%s must be a whole number, not '%s'".formatted(name, value));
        }
    }

    private int integer(String name, int least, int most, int otherwise) {
        long value = requireNonNullElse(integer(name), (long) otherwise);
        if (value < least || value > most) {
            throw Refusal.badRequest("%s must be from %d to %d, not %d".formatted(name, least, most, value));
        }
        return (int) value;
    }

    public boolean flag(String name) {
        return "true".equals(choice(name, List.of("true", "false")));
    }

    public @Nullable String choice(String name, List<String> choices) {
        String value = text(name);
        return value == null ? null : oneOf(name, value, choices);
    }

    /** A comma-separated list. */
    public <E extends Enum<E>> Set<E> symbols(String name, Class<E> type, Set<E> otherwise) {
        String value = text(name);
        return value == null
                ? otherwise
                : Arrays.stream(value.split(",", -1))
                        .map(item -> Names.parse(type, oneOf(name, item, namesOf(type.getEnumConstants()))))
                        .collect(Collectors.toUnmodifiableSet());
    }

    public Paging paging() {
        return new Paging(
                integer("limit", 1, ServerLimits.PAGE_SIZE, DEFAULT_PAGE_SIZE),
                integer("offset", 0, Integer.MAX_VALUE, 0));
    }

    public static List<String> namesOf(Enum<?>[] symbols) {
        return Arrays.stream(symbols).map(Names::of).toList();
    }

    private static String oneOf(String name, String value, List<String> choices) {
        if (!choices.contains(value)) {
            throw Refusal.badRequest(
                    "%s must be one of %s, not '%s'".formatted(name, String.join(", ", choices), value));
        }
        return value;
    }
}
