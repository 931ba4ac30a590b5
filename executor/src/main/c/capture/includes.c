#include "includes.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_HEADERS 256
#define MAX_HEADER_BYTES (16 << 20)
#define SPACE " \t\r\n"

struct header {
    /* The name by which it is found from a folder of -I, and the file that this led to. */
    char *name;
    char *path;
    char *text;
};

struct search {
    struct entry *entry;
    const char *options;
    size_t count;
    struct header headers[MAX_HEADERS];
};

static char *read_text(const char *path, size_t *size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return NULL;
    }
    const off_t length = lseek(file, 0, SEEK_END);
    char *text = length >= 0 && length <= MAX_HEADER_BYTES ? calloc(length + 1, 1) : NULL;
    if (text && pread(file, text, length, 0) != length) {
        free(text);
        text = NULL;
    }
    close(file);
    *size = length;
    return text;
}

/* Whether the header is there, or was found before. */
static bool take(struct search *search, const char *name, const char *path) {
    for (size_t i = 0; i < search->count; i++) {
        if (strcmp(search->headers[i].name, name) == 0) {
            return true;
        }
    }
    size_t size;
    char *const text = search->count < MAX_HEADERS ? read_text(path, &size) : NULL;
    if (!text) {
        return false;
    }
    const struct header header = {strdup(name), strdup(path), text};
    if (!header.name || !header.path) {
        free(header.name);
        free(header.path);
        free(text);
        return false;
    }
    search->headers[search->count++] = header;
    entry_part(search->entry, "header");
    entry_text(search->entry, "name", name);
    entry_content(search->entry, "code", store_put(text, size));
    return true;
}

/* Puts the name in the place of the path's last part. Each "../" takes a folder off, so that a cycle repeats a name. */
static bool beside(char *result, const char *path, const char *name) {
    const char *const slash = strrchr(path, '/');
    int length = slash ? slash - path + 1 : 0;
    for (;;) {
        if (strncmp(name, "./", 2) == 0) {
            name += 2;
        } else if (strncmp(name, "../", 3) == 0 && length > 1 && path[length - 2] != '.') {
            name += 3;
            for (length--; length > 0 && path[length - 1] != '/'; length--) {
            }
        } else {
            return snprintf(result, PATH_MAX, "%.*s%s", length, path, name) < PATH_MAX;
        }
    }
}

static bool take_from_options(struct search *search, const char *name) {
    char path[PATH_MAX];
    for (const char *at = search->options; at && (at = strstr(at, "-I")); at += 2) {
        if (at != search->options && !strchr(SPACE, at[-1])) {
            continue;
        }
        const char *folder = at + 2 + strspn(at + 2, SPACE);
        const bool quoted = *folder == '"';
        folder += quoted;
        const int length = strcspn(folder, quoted ? "\"" : SPACE);
        if (snprintf(path, sizeof path, "%.*s/%s", length, folder, name) < PATH_MAX && take(search, name, path)) {
            return true;
        }
    }
    return false;
}

static void find(struct search *search, const char *name, const struct header *includer) {
    char relative[PATH_MAX];
    char path[PATH_MAX];
    if (*name != '/' && includer && beside(relative, includer->name, name) && beside(path, includer->path, name) &&
        take(search, relative, path)) {
        return;
    }
    if (*name == '/' || !take_from_options(search, name)) {
        take(search, name, name);
    }
}

static void scan(struct search *search, const char *text, const struct header *includer) {
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", 7) != 0) {
            continue;
        }
        at += 7 + strspn(at + 7, " \t");
        if (*at == '"' || *at == '<') {
            char name[PATH_MAX];
            snprintf(name, sizeof name, "%.*s", (int)strcspn(at + 1, "\">\n"), at + 1);
            find(search, name, *at == '"' ? includer : NULL);
        }
    }
}

void includes_add(struct entry *entry, const char *source, const char *options) {
    struct search search = {.entry = entry, .options = options};
    scan(&search, source, NULL);
    for (size_t i = 0; i < search.count; i++) {
        scan(&search, search.headers[i].text, &search.headers[i]);
    }
    if (search.count == MAX_HEADERS) {
        journal_gap("of a program's headers, only the first 256 were captured");
    }
    for (size_t i = 0; i < search.count; i++) {
        free(search.headers[i].name);
        free(search.headers[i].path);
        free(search.headers[i].text);
    }
}
