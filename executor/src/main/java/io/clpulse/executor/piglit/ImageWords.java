package io.clpulse.executor.piglit;

import static java.util.Map.entry;

import io.clpulse.executor.opencl.Image;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jocl.CL;

/** Reads and writes the properties of images and samplers. */
public final class ImageWords {
    private static final Map<String, Integer> TYPES = Map.of("2d", CL.CL_MEM_OBJECT_IMAGE2D);
    private static final Map<String, Integer> ORDERS = Map.ofEntries(
            entry("r", CL.CL_R),
            entry("rx", CL.CL_Rx),
            entry("a", CL.CL_A),
            entry("intensity", CL.CL_INTENSITY),
            entry("luminance", CL.CL_LUMINANCE),
            entry("rg", CL.CL_RG),
            entry("rgx", CL.CL_RGx),
            entry("ra", CL.CL_RA),
            entry("rgb", CL.CL_RGB),
            entry("rgbx", CL.CL_RGBx),
            entry("rgba", CL.CL_RGBA),
            entry("argb", CL.CL_ARGB),
            entry("bgra", CL.CL_BGRA));
    private static final Map<String, Integer> CHANNEL_TYPES = Map.ofEntries(
            entry("snorm_int8", CL.CL_SNORM_INT8),
            entry("snorm_int16", CL.CL_SNORM_INT16),
            entry("unorm_int8", CL.CL_UNORM_INT8),
            entry("unorm_int16", CL.CL_UNORM_INT16),
            entry("unorm_short_565", CL.CL_UNORM_SHORT_565),
            entry("unorm_short_555", CL.CL_UNORM_SHORT_555),
            entry("unorm_int_101010", CL.CL_UNORM_INT_101010),
            entry("signed_int8", CL.CL_SIGNED_INT8),
            entry("signed_int16", CL.CL_SIGNED_INT16),
            entry("signed_int32", CL.CL_SIGNED_INT32),
            entry("unsigned_int8", CL.CL_UNSIGNED_INT8),
            entry("unsigned_int16", CL.CL_UNSIGNED_INT16),
            entry("unsigned_int32", CL.CL_UNSIGNED_INT32),
            entry("half_float", CL.CL_HALF_FLOAT),
            entry("float", CL.CL_FLOAT));
    private static final Map<String, Integer> ADDRESSING = Map.of(
            "none", CL.CL_ADDRESS_NONE,
            "clamp", CL.CL_ADDRESS_CLAMP,
            "clamp_to_edge", CL.CL_ADDRESS_CLAMP_TO_EDGE,
            "repeat", CL.CL_ADDRESS_REPEAT,
            "mirrored_repeat", CL.CL_ADDRESS_MIRRORED_REPEAT);
    private static final Map<String, Integer> FILTERS =
            Map.of("nearest", CL.CL_FILTER_NEAREST, "linear", CL.CL_FILTER_LINEAR);

    private ImageWords() {}

    static Image.Shape shape(ValueWords words) {
        words.choiceOf("image_type", TYPES);
        return new Image.Shape(
                Literals.within(words.valueOf("image_width"), 1, Integer.MAX_VALUE),
                Literals.within(words.valueOf("image_height"), 1, Integer.MAX_VALUE),
                words.choiceOf("image_channel_order", ORDERS),
                words.choiceOf("image_channel_data_type", CHANNEL_TYPES));
    }

    /** Empty for an image that the format has no words for. */
    public static Optional<String> describe(int type, long width, long height, int order, int channelType) {
        return wordFor(type, TYPES)
                .flatMap(shape -> wordFor(order, ORDERS)
                        .flatMap(channels -> wordFor(channelType, CHANNEL_TYPES)
                                .map(data ->
                                        "image_type %s image_width %d image_height %d image_channel_order %s image_channel_data_type %s"
                                                .formatted(
                                                        shape.toLowerCase(Locale.ROOT),
                                                        width,
                                                        height,
                                                        channels,
                                                        data))));
    }

    /** The same for a sampler. */
    public static Optional<String> describe(boolean normalized, int addressing, int filter) {
        return wordFor(addressing, ADDRESSING)
                .flatMap(edge -> wordFor(filter, FILTERS)
                        .map(between -> "normalized_coords %d addressing_mode %s filter_mode %s"
                                .formatted(normalized ? 1 : 0, edge, between)));
    }

    private static Optional<String> wordFor(int constant, Map<String, Integer> words) {
        return words.entrySet().stream()
                .filter(word -> word.getValue() == constant)
                .map(word -> word.getKey().toUpperCase(Locale.ROOT))
                .findFirst();
    }

    static Argument.Sampler sampler(ValueWords words) {
        return new Argument.Sampler(
                Literals.bool(words.valueOf("normalized_coords")),
                words.choiceOf("addressing_mode", ADDRESSING),
                words.choiceOf("filter_mode", FILTERS));
    }
}
