package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in CMake's dialect, searched for in a stream of any length without keeping it. It works on
 * bytes, a dot matches a line end, anchors mean the ends of the whole stream, and a backslash only makes the next
 * character plain.
 */
final class CmakeRegex {
    private static final int DEEPEST_GROUP = 32;
    private static final int BYTE_VALUES = 256;

    private final String text;
    private final List<State> states = new ArrayList<>();
    private final Piece whole;

    private enum Anchor {
        NONE,
        START,
        END
    }

    /** It leads to its successors over one of its bytes, or at once if it has none and its anchor holds. */
    private record State(int id, @Nullable BitSet bytes, Anchor anchor, List<State> successors) {}

    private record Piece(State entry, State exit, boolean mayBeEmpty) {}

    /** Throws IllegalArgumentException for what CMake cannot compile either. */
    CmakeRegex(String text) {
        this.text = text;
        this.whole = new Compiler(text.getBytes(UTF_8)).all();
    }

    String text() {
        return text;
    }

    Search search() {
        return new Search();
    }

    final class Search {
        private final long[] reachedAt = new long[states.size()];
        private final State[] pending = new State[states.size()];
        private State[] active = new State[states.size()];
        private State[] next = new State[states.size()];
        private int nextCount;
        private long step = 1;
        private boolean found;

        private Search() {
            reach(whole.entry(), true, false);
        }

        void read(int value) {
            if (found) {
                return;
            }
            int count = advance();
            for (int index = 0; index < count; index++) {
                BitSet bytes = active[index].bytes();
                if (bytes != null && bytes.get(value)) {
                    reach(active[index].successors().get(0), false, false);
                }
            }
            reach(whole.entry(), false, false);
        }

        /** Ends the stream. */
        boolean isFound() {
            boolean empty = step == 1;
            int count = advance();
            for (int index = 0; index < count; index++) {
                reach(active[index], empty, true);
            }
            return found;
        }

        private int advance() {
            State[] spare = active;
            active = next;
            next = spare;
            int count = nextCount;
            nextCount = 0;
            step++;
            return count;
        }

        private void reach(State first, boolean atStart, boolean atEnd) {
            int count = push(first, 0);
            while (count > 0) {
                State state = pending[--count];
                found |= state.id() == whole.exit().id();
                if (state.bytes() != null || (state.anchor() == Anchor.END && !atEnd)) {
                    next[nextCount++] = state;
                } else if (state.anchor() != Anchor.START || atStart) {
                    for (State successor : state.successors()) {
                        count = push(successor, count);
                    }
                }
            }
        }

        private int push(State state, int count) {
            if (reachedAt[state.id()] == step) {
                return count;
            }
            reachedAt[state.id()] = step;
            pending[count] = state;
            return count + 1;
        }
    }

    private final class Compiler {
        private final byte[] source;
        private int position;

        Compiler(byte[] source) {
            this.source = source;
        }

        Piece all() {
            Piece piece = alternatives(0);
            require(position == source.length, "a ) has no (");
            return piece;
        }

        private Piece alternatives(int depth) {
            require(depth < DEEPEST_GROUP, "it has too many groups");
            State entry = junction();
            State exit = junction();
            boolean mayBeEmpty = false;
            do {
                State last = entry;
                boolean empty = true;
                while (position < source.length && !isAt("|)")) {
                    Piece piece = repeated(atom(depth));
                    last.successors().add(piece.entry());
                    last = piece.exit();
                    empty &= piece.mayBeEmpty();
                }
                last.successors().add(exit);
                mayBeEmpty |= empty;
            } while (skip("|"));
            return new Piece(entry, exit, mayBeEmpty);
        }

        private Piece repeated(Piece atom) {
            if (!isAt("*+?")) {
                return atom;
            }
            int operator = take();
            require(operator == '?' || !atom.mayBeEmpty(), "what it repeats can be empty");
            Piece piece = new Piece(junction(), junction(), operator != '+');
            piece.entry().successors().add(atom.entry());
            atom.exit().successors().add(piece.exit());
            if (operator != '+') {
                piece.entry().successors().add(piece.exit());
            }
            if (operator != '?') {
                atom.exit().successors().add(atom.entry());
            }
            return piece;
        }

        private Piece atom(int depth) {
            require(!isAt("*+?"), "a *, + or ? has nothing to repeat");
            int first = take();
            BitSet bytes = new BitSet(BYTE_VALUES);
            switch (first) {
                case '(' -> {
                    Piece group = alternatives(depth + 1);
                    require(skip(")"), "a ( has no )");
                    return group;
                }
                case '^', '$' -> {
                    return step(null, first == '^' ? Anchor.START : Anchor.END);
                }
                case '.' -> bytes.set(0, BYTE_VALUES);
                case '[' -> fillFromBrackets(bytes);
                case '\\' -> bytes.set(take());
                default -> bytes.set(first);
            }
            return step(bytes, Anchor.NONE);
        }

        private void fillFromBrackets(BitSet bytes) {
            boolean negated = skip("^");
            int previous = take();
            bytes.set(previous);
            while (!skip("]")) {
                int value = take();
                if (value == '-' && !isAt("]")) {
                    value = take();
                    require(previous <= value, "a range runs backwards");
                    bytes.set(previous, value);
                }
                bytes.set(value);
                previous = value;
            }
            if (negated) {
                bytes.flip(0, BYTE_VALUES);
            }
        }

        private Piece step(@Nullable BitSet bytes, Anchor anchor) {
            Piece piece = new Piece(state(bytes, anchor), junction(), bytes == null);
            piece.entry().successors().add(piece.exit());
            return piece;
        }

        private State junction() {
            return state(null, Anchor.NONE);
        }

        private State state(@Nullable BitSet bytes, Anchor anchor) {
            State state = new State(states.size(), bytes, anchor, new ArrayList<>());
            states.add(state);
            return state;
        }

        private boolean isAt(String characters) {
            return position < source.length && characters.indexOf(source[position]) >= 0;
        }

        private boolean skip(String character) {
            boolean there = isAt(character);
            position += there ? 1 : 0;
            return there;
        }

        private int take() {
            require(position < source.length, "it ends too early");
            return Byte.toUnsignedInt(source[position++]);
        }

        private void require(boolean condition, String problem) {
            if (!condition) {
                throw new IllegalArgumentException(problem);
            }
        }
    }
}
