/* Copies of the marked elements, and reductions of runs. */
#pragma once

#include <thrust/detail/folds.h>

namespace thrust {
namespace detail {

__STEP(marking, class Marks)(long i, Marks marks, unsigned *counts) { counts[i + 1] = detail::element(marks, i) ? 1 : 0; } };
__STEP(selecting, class In, class Out)(long i, In in, unsigned *counts, Out out) {
    if (counts[i + 1] != counts[i]) detail::element(out, counts[i]) = detail::element(in, i);
} };
/* The others go from `start` on, upwards or downwards. */
__STEP(rejecting, class In, class Out)(long i, In in, unsigned *counts, Out out, long start, long direction) {
    if (counts[i + 1] == counts[i]) detail::element(out, start + direction * (i - counts[i])) = detail::element(in, i);
} };
__STEP(ending_runs, class T, class Out)(long i, long count, T *totals, unsigned *counts, Out out) {
    if (i + 1 == count || counts[i + 2] != counts[i + 1]) detail::element(out, counts[i + 1] - 1) = totals[i];
} };

/* `counts.data[i]` is how many elements before `i` are marked, up to `i == count`. */
template <bool OnDevice> struct selection {
    policy<OnDevice> where;
    long count;
    temporary<OnDevice, unsigned> counts;

    template <class Marks> selection(policy<OnDevice> where, long count, Marks marks) : where(where), count(count), counts(where, count + 1) {
        detail::run_steps<numbering>(where, 1, counts.data);
        detail::run_steps<marking>(where, count, marks, counts.data);
        detail::scan_into<unsigned>(where, counts.data, count + 1, no_heads(), counts.data, std::plus<unsigned>());
    }
    long marked_count() const { return detail::fetch(where, counts.data + count); }
    template <class In, class Out> void copy_marked(In in, Out out) const { detail::run_steps<selecting>(where, count, in, counts.data, out); }
    template <class It> void keep_marked(It it) const {
        temporary<OnDevice, value_of<It>> copies(where, count);
        detail::run_steps<copying>(where, count, it, copies.data);
        copy_marked(copies.data, it);
    }
    /* For marks that start runs. */
    template <class T, class In, class Heads, class Out, class Op> void fold_runs(In in, Heads heads, Out out, Op op) const {
        temporary<OnDevice, T> totals(where, count);
        detail::scan_into<T>(where, in, count, heads, totals.data, op);
        detail::run_steps<ending_runs>(where, count, count, totals.data, counts.data, out);
    }
};

}
}
