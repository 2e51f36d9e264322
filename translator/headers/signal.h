/* Signals. A handler runs on a thread of its own, or within `raise`. */
#pragma once

#include <sys/types.h>

#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15

#define SIG_DFL ((sighandler_t)0)
#define SIG_IGN __ignore_signal
#define SIG_ERR __refused_signal
#define SA_RESTART 0x10000000

__BEGIN_DECLS

RUST("i32") typedef int sig_atomic_t;
typedef void (*sighandler_t)(int);
typedef unsigned long sigset_t;
struct sigaction {
    sighandler_t sa_handler;
    sigset_t sa_mask;
    int sa_flags;
};

static inline void __ignore_signal(int number) {}
static inline void __refused_signal(int number) {}

RUST("signal_handler($0)") sighandler_t __signal_handler(int);
RUST("set_signal_handler($0, $1)") int __set_signal_handler(int, sighandler_t);
RUST("raise_signal($0)") int raise(int);

static inline sighandler_t signal(int number, sighandler_t handler) {
    sighandler_t old = __signal_handler(number);
    return __set_signal_handler(number, handler) == 0 ? old : SIG_ERR;
}

/* Handlers run one at a time, so no mask is needed. */
static inline int sigemptyset(sigset_t *set) { return *set = 0; }
static inline int sigaction(int number, const struct sigaction *wanted, struct sigaction *old) {
    struct sigaction current = {__signal_handler(number), 0, 0};
    int status = wanted ? __set_signal_handler(number, wanted->sa_handler) : 0;
    if (old) *old = current;
    return status;
}

__END_DECLS
