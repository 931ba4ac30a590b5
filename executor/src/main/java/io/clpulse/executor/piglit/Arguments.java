package io.clpulse.executor.piglit;

import io.clpulse.executor.opencl.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the arg_in and arg_out lines of one test. */
final class Arguments {
    private static final int LAST_INDEX = 0xffff;
    private static final Pattern ARRAY = Pattern.compile("(\\w+)\\[(\\w+)]");

    private final Map<Integer, Argument> inputs = new TreeMap<>();
    private final Map<Integer, Output> outputs = new TreeMap<>();

    Map<Integer, Argument> inputs() {
        return new TreeMap<>(inputs);
    }

    List<Output> outputs() {
        return new ArrayList<>(outputs.values());
    }

    void addInput(String text) {
        ValueWords words = new ValueWords(text);
        int index = index(words);
        Argument input = argument(words);
        words.requireEnd();
        if (inputs.put(index, input) != null) {
            throw new MalformedException("argument " + index + " has two arg_in lines");
        }
        requireAgreement(index);
    }

    void addOutput(String text, int line) {
        ValueWords words = new ValueWords(text);
        int index = index(words);
        Argument argument = argument(words);
        Output output;
        if (argument instanceof Argument.Buffer buffer) {
            output = output(index, line, buffer.contents(), null, words);
        } else if (argument instanceof Argument.Picture picture) {
            output = output(index, line, picture.contents(), picture.shape(), words);
        } else {
            throw new MalformedException("arg_out takes a buffer or an image with its expected values");
        }
        words.requireEnd();
        if (outputs.put(index, output) != null) {
            throw new MalformedException("argument " + index + " has two arg_out lines");
        }
        requireAgreement(index);
    }

    private void requireAgreement(int index) {
        Argument input = inputs.get(index);
        Output output = outputs.get(index);
        if (input == null || output == null) {
            return;
        }
        if (!(input instanceof Argument.Buffer buffer) || output.image() != null) {
            throw new MalformedException("argument " + index + " is both in and out, which only a buffer can be");
        }
        int bytesIn = buffer.contents().layout().bytes();
        int bytesOut = output.expected().layout().bytes();
        if (bytesIn != bytesOut) {
            throw new MalformedException(
                    "argument %d has %d bytes in arg_in but %d in arg_out".formatted(index, bytesIn, bytesOut));
        }
    }

    private static int index(ValueWords words) {
        return Literals.within(words.take("the argument's index"), 0, LAST_INDEX);
    }

    private static Argument argument(ValueWords words) {
        if (words.skip("buffer")) {
            return buffer(words);
        }
        if (words.skip("image")) {
            String type = words.take("a type");
            List<String> data = words.takeUntil("image_type");
            Image.Shape shape = ImageWords.shape(words);
            return new Argument.Picture(
                    contents(ArgumentLayout.of(type, (long) shape.width() * shape.height()), data), shape);
        }
        if (words.skip("sampler")) {
            return ImageWords.sampler(words);
        }
        ArgumentLayout layout = ArgumentLayout.of(words.take("a type"), 1);
        return words.skip("null")
                ? new Argument.Local(layout.bytes())
                : new Argument.Value(contents(layout, words.takeUntil("tolerance")));
    }

    private static Argument buffer(ValueWords words) {
        String declaration = words.take("a type and length");
        Matcher array = ARRAY.matcher(declaration);
        if (!array.matches()) {
            throw MalformedException.expected("a type and length such as int[4]", declaration);
        }
        boolean isNull = words.skip("null");
        ArgumentLayout layout =
                ArgumentLayout.of(array.group(1), Literals.within(array.group(2), isNull ? 0 : 1, Integer.MAX_VALUE));
        return isNull ? new Argument.NullBuffer() : new Argument.Buffer(contents(layout, words.takeUntil("tolerance")));
    }

    private static ArgumentContents contents(ArgumentLayout layout, List<String> data) {
        if (data.size() == 1 && data.get(0).equalsIgnoreCase("random")) {
            return new ArgumentContents.Arbitrary(layout);
        }
        boolean repeats = data.size() > 1 && data.get(0).equalsIgnoreCase("repeat");
        List<Long> literals = data.stream()
                .skip(repeats ? 1 : 0)
                .map(layout.scalar()::literal)
                .toList();
        if (!repeats && literals.size() != layout.components()) {
            throw new MalformedException(
                    "expected %d values, found %d".formatted(layout.components(), literals.size()));
        }
        return new ArgumentContents.Listed(layout, literals);
    }

    private static Output output(
            int index, int line, ArgumentContents contents, Image.@Nullable Shape image, ValueWords words) {
        if (!(contents instanceof ArgumentContents.Listed expected)) {
            throw new MalformedException("arg_out needs expected values, so it cannot be random");
        }
        return new Output(index, line, expected, tolerance(expected.layout().scalar(), words), image);
    }

    private static Tolerance tolerance(Scalar scalar, ValueWords words) {
        if (!words.skip("tolerance")) {
            return Tolerance.none(scalar);
        }
        String amount = words.take("a tolerance");
        if (!scalar.isFloating()) {
            return new IntegerTolerance(scalar, Literals.unsigned(amount));
        }
        if (words.skip("ulp")) {
            return FloatTolerance.ulps(scalar, Literals.unsigned(amount));
        }
        double difference = Literals.floating(amount);
        if (!Double.isFinite(difference) || amount.startsWith("-")) {
            throw MalformedException.expected("a finite tolerance of 0 or more", amount);
        }
        return FloatTolerance.absolute(scalar, difference);
    }
}
