package io.clpulse.executor.piglit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.TreeSet;

/** The words of a value, read from left to right. */
final class ValueWords {
    private final List<String> words;
    private int next;

    ValueWords(String text) {
        this.words = split(text);
    }

    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        for (StringTokenizer tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) {
            words.add(tokens.nextToken());
        }
        return words;
    }

    String take(String wanted) {
        if (next == words.size()) {
            throw new MalformedException("expected " + wanted + " before the end of the line");
        }
        return words.get(next++);
    }

    /** Takes the next word only if it is this one. */
    boolean skip(String keyword) {
        boolean found = next < words.size() && words.get(next).equalsIgnoreCase(keyword);
        next += found ? 1 : 0;
        return found;
    }

    /** Takes all before this keyword, or to the end. */
    List<String> takeUntil(String keyword) {
        int from = next;
        while (next < words.size() && !words.get(next).equals(keyword)) {
            next++;
        }
        return words.subList(from, next);
    }

    /** Takes this keyword and gives the word after it. */
    String valueOf(String keyword) {
        if (!skip(keyword)) {
            throw MalformedException.expected(keyword, take(keyword));
        }
        return take("a value for " + keyword);
    }

    int choiceOf(String keyword, Map<String, Integer> choices) {
        String word = valueOf(keyword);
        Integer choice = choices.get(word.toLowerCase(Locale.ROOT));
        if (choice == null) {
            throw MalformedException.expected(keyword + " to be one of " + new TreeSet<>(choices.keySet()), word);
        }
        return choice;
    }

    void requireEnd() {
        if (next < words.size()) {
            throw MalformedException.expected("the end of the line", words.get(next));
        }
    }
}
