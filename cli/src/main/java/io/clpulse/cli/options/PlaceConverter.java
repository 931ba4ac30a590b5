package io.clpulse.cli.options;

import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.schemas.problem.InputException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an archive's place. Its refusal does not repeat the text, since a URL may hold a password. */
public final class PlaceConverter implements ITypeConverter<ArchivePlace> {
    @Override
    public ArchivePlace convert(String text) {
        try {
            return ArchivePlace.parse(text);
        } catch (InputException e) {
            throw new TypeConversionException(String.valueOf(e.getMessage()));
        }
    }
}
