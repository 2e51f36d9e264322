#include <stdio.h>
#include <string.h>

static const char *const LEVELS[] = {"low", "high"};
static const char *title = "levels";

static const char *verdict(bool ok) { return ok ? "PASS" : "FAIL"; }

static void show(const char *label, int level) {
    printf("%-6s %5s %s\n", label, LEVELS[level], verdict(strlen(label) > 3));
}

// These are indexed, compared with null, or not ASCII.
static void first(const char *word) { printf("%c\n", word[0]); }
static void optional(const char *word) { puts(word ? word : "nothing"); }
static void padded(const char *word) { printf("%4s|\n", word); }

void strings() {
    const char *name;
    if (strlen(title) > 2) name = "long";
    else name = "short";
    char fixed[] = "abc";
    show(name, 1);
    show(fixed, 0);
    puts(title);
    first("word");
    optional(NULL);
    padded("é");
}
