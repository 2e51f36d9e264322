//! Each kind of error has its code, whatever the words in the names and paths that it quotes.

use crate::support::Scratch;

#[test]
fn each_refusal_has_the_code_of_its_kind() {
    let cases = [
        ("int main() { return nowhere; }", "E102"),
        ("int f(); int main() { return f(); }", "E103"),
        ("int main() { return 1 +; }", "E105"),
        ("int main() { return __builtin_return_address(0) != 0; }", "E201"),
        ("int main() { _Complex float z; return sizeof z; }", "E202"),
        ("int main() { asm(\"hlt\"); }", "E203"),
        ("int host(); __global__ void k(int *p) { *p = host(); } int main() {}", "E204"),
        ("struct A { A *me; A() : me(this) {} }; int main() { return !A().me; }", "E205"),
    ];
    for (source, code) in cases {
        Scratch::with(&[("a.cu", source)])
            .assert_refused("a.cu --out out", &["a.cu:1:", &format!("[{code}]")]);
    }
}

#[test]
fn a_path_in_a_message_does_not_decide_its_code() {
    let twice = "int f() { return 1; }\n";
    let scratch = Scratch::with(&[
        ("p/a--out.cu", twice),
        ("p/b--out.cu", twice),
        ("p/main.cu", "int f(); int main() { return f(); }"),
    ]);
    scratch.assert_refused("p --out out", &["defined twice", "[E104]"]);
}

#[test]
fn a_mapping_that_cannot_be_used_is_a_wrong_setting() {
    let scratch = Scratch::with(&[("p/cuport.toml", "[api]\nprintf = \"f($nonsense0)\"\n")]);
    scratch.write("p/a.cu", "#include <stdio.h>\nint main() { return printf(\"a\"); }\n");
    scratch.assert_refused("p --out out", &["no meaning for `$nonsense`", "[E001]"]);
}
