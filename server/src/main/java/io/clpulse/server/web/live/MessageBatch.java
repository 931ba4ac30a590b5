package io.clpulse.server.web.live;

import io.vertx.core.buffer.Buffer;
import java.util.List;

/**
 * The messages between two cursors, encoded once for all clients.
 *
 * @param whole false when records of the events topic were passed over, because nobody was listening to them
 */
record MessageBatch(Cursor from, Cursor to, List<Message> messages, Buffer text, boolean whole) {
    static MessageBatch empty(Cursor at) {
        return new MessageBatch(at, at, List.of(), Buffer.buffer(), true);
    }

    /** Nobody may change the answer, which other clients may share. */
    Buffer textFor(Filter filter) {
        if (messages.stream().allMatch(filter::wants)) {
            return text;
        }
        Buffer wanted = Buffer.buffer();
        for (Message message : messages) {
            if (filter.wants(message)) {
                wanted.appendBuffer(text, message.start(), message.end() - message.start());
            }
        }
        return wanted;
    }
}
