package io.clpulse.query.questions;

/** Something that one run gave, for a list that spans runs. */
public record InARun<T>(Run run, T item) {}
