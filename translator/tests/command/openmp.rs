//! What becomes of OpenMP's directives under each flag, and those that are refused.
//! `tests/programs/library/openmp_teams` has what ports.

use crate::support::Scratch;

#[test]
fn threads_that_need_each_other_are_refused() {
    let source = r#"#include <omp.h>
        int parts[4], sum;
        void meet() {
            #pragma omp barrier
        }
        int main() {
            omp_set_num_threads(4);
            #pragma omp parallel
            {
                parts[omp_get_thread_num()] = 1;
                #pragma omp barrier
                #pragma omp for
                for (int i = 0; i < 4; i++) parts[i]++;
                sum = parts[3];
            }
            #pragma omp parallel reduction(+ : parts[0:4])
            parts[0]++;
            #pragma omp parallel for
            for (int i = 0; i < 4; i++) parts[omp_get_thread_num()] = 2;
        }"#;
    let hidden = "int n;\nint main() { _Pragma(\"omp parallel num_threads(2)\") n++; }";
    let scratch = Scratch::with(&[("a.cpp", source), ("b.cpp", hidden)]);
    scratch.assert_refused(
        "a.cpp --out port -- -fopenmp",
        &[
            "a.cpp:4:25: error: `omp barrier` apart from its `omp parallel` is not supported",
            "a.cpp:11:29: error: threads that wait at this `omp barrier`",
            "a.cpp:12:29: error: threads that wait at this `omp for`",
            "a.cpp:16:25: error: this `reduction` clause is not supported",
            "a.cpp:18:25: error: a shared loop that goes by `omp_get_thread_num()` alone",
            "[E205]",
        ],
    );
    scratch.assert_refused("b.cpp --out port -- -fopenmp", &["b.cpp:2: error: this OpenMP directive"]);
}

#[test]
fn directives_count_with_the_flag_or_where_the_program_calls_openmp() {
    let region = "int n;\nint main() {\n#pragma omp parallel num_threads(2)\nn++;\n}";
    let calling = format!("#include <omp.h>\n{}", region.replace("n++", "n += omp_get_thread_num()"));
    let scratch = Scratch::with(&[("plain.cpp", region), ("calling.cpp", &calling)]);
    for (input, flags, has_team, note) in [
        ("plain.cpp", "", false, "plain.cpp:3: note: OpenMP's directives are ignored"),
        ("plain.cpp", "-Xcompiler -fopenmp", true, "one after another"),
        ("calling.cpp", "", true, "calling.cpp:4: note: read as with `-fopenmp`"),
        ("calling.cpp", "-fno-openmp", false, "Ported"),
    ] {
        let said = scratch.translate(&format!("{input} --out port"), flags);
        assert!(said.contains(note), "{said}");
        assert_eq!(scratch.read("port/src/main.rs").contains("omp_fork(2)"), has_team, "{input} {flags}");
    }
}
