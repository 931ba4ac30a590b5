package io.clpulse.query.questions;

import java.util.List;

/**
 * The alerts of one cause, across lanes.
 *
 * @param id that of the oldest, which need not be listed
 * @param alerts open ones first
 * @param resolvers the runs that resolved any of them
 */
public record AlertEntry(String id, List<StoredAlert> alerts, List<Run> resolvers) {}
