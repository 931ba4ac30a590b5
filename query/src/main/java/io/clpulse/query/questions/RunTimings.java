package io.clpulse.query.questions;

/** A run's timing series, those that took the most time in all first. */
public record RunTimings(Found<SeriesTiming> launches, Found<SeriesTiming> measurements) {}
