package io.clpulse.server.pipeline;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Gives each meter its help text from {@code metrics.properties}, wherever it is registered. */
final class MetricHelp implements MeterFilter {
    private final Properties texts = new Properties();

    MetricHelp() {
        try (InputStream file = requireNonNull(MetricHelp.class.getResourceAsStream("metrics.properties"))) {
            texts.load(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Meter.Id map(Meter.Id id) {
        String text = texts.getProperty(id.getName());
        return text == null
                ? id
                : new Meter.Id(id.getName(), Tags.of(id.getTags()), id.getBaseUnit(), text, id.getType());
    }
}
