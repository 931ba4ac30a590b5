package io.clpulse.server.web.live;

import java.util.List;

/**
 * The messages between two cursors.
 *
 * @param whole false when records of the events topic were passed over, because nobody was listening to them
 */
record Batch(Cursor from, Cursor to, List<Message> messages, int bytes, boolean whole) {}
