/* Macros that find members by their offsets, and choose by type. */
#include <stddef.h>
#include <stdio.h>

struct link { struct link *next; };
struct job { char state; struct { short steps[4]; } plan; union { int code; float cost; }; struct link link; double rest[]; };

#define OWNER(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define AT(member) offsetof(struct job, member)
#define KIND(value) _Generic((value), int: "int", float: "float", default: "other")

static const size_t offsets[] = {AT(plan.steps[3]), AT(cost), AT(link), AT(rest)};

void report(void) {
    struct job job = {'r', .code = 7};
    char before_link[AT(link)];
    for (int i = 0; i < 4; i++) printf("%zu ", offsets[i]);
    printf("%zu %c %d\n", sizeof before_link, OWNER(&job.link, struct job, link)->state, __builtin_choose_expr(0, 1.5, job.code));
    printf("%s %s %s\n", KIND(job.code), KIND(job.cost), KIND(job.state));
}
