package io.clpulse.query.questions;

import java.util.List;

/**
 * The start of a list, or a page of it.
 *
 * @param total all that match, listed or not
 */
public record Found<T>(List<T> listed, long total) {}
