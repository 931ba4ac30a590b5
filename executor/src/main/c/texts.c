#include "texts.h"

struct piece text_begin(size_t whole_size) {
    const bool wanted = whole_size > 0 && whole_size <= RING_MAX_WHOLE_TEXT;
    return (struct piece){.text = wanted ? ring_new_number() : 0, .whole_size = whole_size};
}

void text_append(struct piece *text, const void *bytes, size_t size) {
    for (size_t done = 0; text->text && done < size;) {
        const size_t part = size - done < RING_MAX_TEXT ? size - done : RING_MAX_TEXT;
        ring_write_bytes(RECORD_PIECE, text, sizeof *text, (const char *)bytes + done, part);
        text->offset += part;
        done += part;
    }
}

uint64_t text_write(const void *bytes, size_t size) {
    struct piece text = text_begin(size);
    text_append(&text, bytes, size);
    return text.text;
}
