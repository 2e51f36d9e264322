#include <stdio.h>
#include <string.h>

#include <iostream>
#include <string>

static const char *const LEVELS[] = {"low", "high"};
static const char *title = "levels";

static const char *verdict(bool ok) { return ok ? "PASS" : "FAIL"; }

static void show(const char *label, int level) {
    printf("%-6s %5s %s\n", label, LEVELS[level], verdict(strlen(label) > 3));
}

static void announce(const std::string &name, std::string unit) {
    if (name == "time") std::cout << name << " in " << unit << '\n';
    printf("%s\n", unit.c_str());
}

// These are changed, indexed, compared with null, or not ASCII.
static void shout(std::string word) { puts((word += "!").c_str()); }
static void either(const char *a, const char *b) { puts(b[0] ? a : b); }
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
    std::string unit = "ms";
    announce("time", unit);
    shout("hey");
    either("a", "b");
    first("word");
    optional(NULL);
    padded("é");
}
