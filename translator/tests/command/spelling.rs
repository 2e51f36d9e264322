//! Ports keep the original's names, take none of them for the translator's own, and build without a warning.

use crate::support::{Scratch, cargo, stderr};

const SOURCE: &str = r#"#include <stdio.h>
#include <stdlib.h>
#define DOUBLED (WIDTH * 2)
const float π = 3;
__constant__ int 系数 = 5;
const int 常量 = 2;
enum Farbe { Grün, Weiß };
struct Größe { int höhe; };
__global__ void füllen(int *данные, Größe größe, float Δx) {
    float µ = Δx * π;
    данные[threadIdx.x] = größe.höhe + µ + 系数 * 常量;
}
__host__ __device__ int ticket();

void chained(float *c) {
    float previous;
    c = (float *)((char *)c + 2);
    *c = previous = *c + 1;
    printf("%g\n", previous);
}
void lookalikes() {
    int total = 0, numbers[3] = {1, 2, 3};
    int range_value[3] = {1, 2, 3};
    for (int each : range_value) total += each;
    for (int (&range)[3] = numbers, *begin = range + 1, *end = range + 2; begin != end; ++begin) {
        int each = *begin;
        total += 10 * each;
    }
    printf("%d %d\n", total, range_value[2]);
}
int main(int argc, char **argv) {
    int *d, *h = NULL;
    if (argc > 1) h = (int *)malloc(DOUBLED * sizeof(int));
    else h = (int *)malloc(WIDTH * sizeof(int));
    cudaMalloc(&d, WIDTH * sizeof(int));
    füllen<<<1, WIDTH>>>(d, Größe{1}, SCALE);
    cudaMemcpy(h, d, WIDTH * sizeof(int), cudaMemcpyDeviceToHost);
    Farbe farbe = argc > 1 ? Grün : Weiß;
    printf("%d %d\n", h[47], farbe == Weiß);
    free(h);
    float floats[COUNT] = {};
    chained(floats);
    lookalikes();
    int unread = ticket();
}
"#;

#[test]
fn a_port_has_the_names_of_its_original_and_no_warning() {
    let settings = "[api]\nticket = '{ println!(\"drawn\"); 1 }'\n";
    let scratch = Scratch::with(&[("p/a.cu", SOURCE), ("p/cuport.toml", settings)]);
    scratch.translate("p --out spelling", "-DWIDTH=48 -DSCALE=2.0f -DCOUNT=2");
    let port = scratch.read("spelling/src/main.rs");
    for name in [
        "fn füllen",
        "struct Größe",
        "größe.höhe",
        "данные",
        "δx * Π",
        "常量",
        "Farbe::Grün",
        "const WIDTH: i32 = 48;",
        "DOUBLED: i32 = WIDTH * 2",
        "launch(1, WIDTH)",
        "SCALE)",
        "[f32; COUNT as usize]",
    ] {
        assert!(port.contains(name), "no `{name}` in:\n{port}");
    }
    assert_eq!(scratch.run("spelling"), ["17 1\n1\n26 3\ndrawn\n"]);
    let said = stderr(&cargo("build", &scratch.path("spelling")).output().unwrap());
    assert!(!said.contains("warning"), "{said}\n{port}");
}

#[test]
fn a_users_mapping_is_not_taken_for_the_librarys() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        __device__ int ticket();
        __global__ void k(int *p) { int unread = ticket(); *p = 1; }
        int main() { int *p = (int *)malloc(8); p[0] = 1; printf("%d\n", p[0]); k<<<1, 1>>>(0); }"#;
    let settings =
        "[api]\nticket = 'my_ticket()'\nmalloc = 'my_malloc($0)'\nprintf = 'my_printf!($s0, $rest)'\n";
    let scratch = Scratch::with(&[("p/a.cu", source), ("p/cuport.toml", settings)]);
    scratch.translate("p --out out", "");
    let port = scratch.read("out/src/main.rs");
    assert!(["my_ticket()", "my_malloc(8", "my_printf!("].iter().all(|call| port.contains(call)), "{port}");
}
