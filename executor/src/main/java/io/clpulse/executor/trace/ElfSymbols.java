package io.clpulse.executor.trace;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds the functions that a program or library does not export, in the symbol table of its 64-bit ELF file. */
final class ElfSymbols {
    private static final int MAGIC = 0x464c457f;
    private static final int CLASS = 4;
    private static final int CLASS_64 = 2;
    private static final int SECTIONS = 40;
    private static final int SECTION_COUNT = 60;

    private static final int SECTION_BYTES = 64;
    private static final int SECTION_TYPE = 4;
    private static final int SECTION_START = 24;
    private static final int SECTION_SIZE = 32;
    private static final int SECTION_LINK = 40;
    private static final int SYMBOL_TABLE = 2;

    private static final int SYMBOL_BYTES = 24;
    private static final int SYMBOL_INFO = 4;
    private static final int SYMBOL_ADDRESS = 8;
    private static final int SYMBOL_SIZE = 16;
    private static final int FUNCTION = 2;

    private static final int MAX_NAME = 500;

    private ElfSymbols() {}

    /** Null if the file is stripped, gone or damaged. */
    static @Nullable String functionAt(String module, long address) {
        try {
            Path path = Path.of(module);
            if (!path.isAbsolute() || !Files.isRegularFile(path)) {
                return null;
            }
            try (FileChannel file = FileChannel.open(path)) {
                long size = Math.min(file.size(), Integer.MAX_VALUE);
                return search(file.map(FileChannel.MapMode.READ_ONLY, 0, size).order(ByteOrder.LITTLE_ENDIAN), address);
            }
        } catch (IOException | InvalidPathException | IndexOutOfBoundsException | ArithmeticException unreadable) {
            return null;
        }
    }

    private static @Nullable String search(ByteBuffer elf, long address) {
        if (elf.getInt(0) != MAGIC || elf.get(CLASS) != CLASS_64) {
            return null;
        }
        int sections = offset(elf, SECTIONS);
        for (int index = 0; index < elf.getChar(SECTION_COUNT); index++) {
            int section = sections + index * SECTION_BYTES;
            if (elf.getInt(section + SECTION_TYPE) != SYMBOL_TABLE) {
                continue;
            }
            int names = offset(elf, sections + elf.getInt(section + SECTION_LINK) * SECTION_BYTES + SECTION_START);
            int start = offset(elf, section + SECTION_START);
            int end = Math.addExact(start, offset(elf, section + SECTION_SIZE));
            for (int symbol = start; symbol < end; symbol += SYMBOL_BYTES) {
                long within = address - elf.getLong(symbol + SYMBOL_ADDRESS);
                if ((elf.get(symbol + SYMBOL_INFO) & 0xf) == FUNCTION
                        && Long.compareUnsigned(within, elf.getLong(symbol + SYMBOL_SIZE)) < 0) {
                    return name(elf, names + elf.getInt(symbol));
                }
            }
        }
        return null;
    }

    private static String name(ByteBuffer elf, int start) {
        StringBuilder name = new StringBuilder();
        for (int at = start; elf.get(at) >= ' ' && name.length() < MAX_NAME; at++) {
            name.append((char) elf.get(at));
        }
        return name.toString();
    }

    private static int offset(ByteBuffer elf, int field) {
        return Math.toIntExact(elf.getLong(field));
    }
}
