package io.clpulse.query.amend;

import io.clpulse.schemas.Lane;
import java.util.List;

/**
 * What a removal or a relabelling changed.
 *
 * @param amendment its number in the archive, or that of the latest when nothing changed
 * @param runIds without the runs that had those labels already
 * @param lanes those that the runs left or joined, which are judged again
 */
public record Amended(long amendment, List<String> runIds, List<Lane> lanes) {}
