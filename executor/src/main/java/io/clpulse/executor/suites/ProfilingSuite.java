package io.clpulse.executor.suites;

import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestCase;
import io.clpulse.schemas.Names;
import java.util.ArrayList;
import java.util.List;

/** Checks that each kind of command does its work and is given sound stamps. Names follow the Khronos suite's. */
final class ProfilingSuite {
    private ProfilingSuite() {}

    static List<TestCase> tests() {
        List<TestCase> tests = new ArrayList<>();
        for (Direction direction : Direction.values()) {
            for (ArrayTransfer.Element element : ArrayTransfer.Element.values()) {
                tests.add(test(
                        Names.of(direction) + "_array_" + Names.of(element), new ArrayTransfer(direction, element)));
            }
        }
        for (Direction direction : Direction.values()) {
            for (Pixel pixel : Pixel.values()) {
                tests.add(test(Names.of(direction) + "_image_" + Names.of(pixel), new ImageTransfer(direction, pixel)));
            }
        }
        tests.add(test("copy_array", new ArrayCopy(false)));
        tests.add(test("copy_partial_array", new ArrayCopy(true)));
        tests.add(test("copy_image", new ImageCopy()));
        tests.add(test("copy_array_to_image", new ArrayToImage()));
        tests.add(test("execute", new FilterKernel()));
        return tests;
    }

    private static TestCase test(String name, TestBody body) {
        return new TestCase(name, body, TestCase.Mode.ALL, TestCase.Mark.ACTIVE, true, 1);
    }
}
