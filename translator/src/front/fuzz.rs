//! A property test of the reader of type strings, among the declarations of a real tree.

use proptest::test_runner::TestRunner;

use super::types::Scope;
use super::*;
use crate::clang::Clang;
use crate::fuzz::{seeded, text_of};
use crate::project::{Language, Project, Source};

const SOURCE: &str = "namespace n { struct S { int m; typedef S self; }; }
    enum E { e }; const int N = 2;
    template <class T, int M = N + 1> struct A { typedef T type[M]; };
    template <class... T> using P = A<T...> *;
    A<int> a; A<n::S, 4> b; int main() {}";

const PIECES: &str = "int|int|unsigned |long |void|const |volatile |struct |typename |template |auto |decltype|typeof |\
    n::S|n::S|::self|::type|A<|A<int|P<|E|N|a|e|::|::*|*|&|(|(|)|)|[|]|<|>|>|, | |-> |...|'|4|-1|0| + | / | << |sizeof|\
    99999999999999999999|(lambda at |(unnamed |(anonymous namespace)::|a.cpp:1:5)|é";

#[test]
fn any_type_string_is_read_or_named_in_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cpp");
    std::fs::write(&path, SOURCE).unwrap();
    let source = Source { path: path.clone(), language: Language::Cpp, flags: Default::default() };
    let project = Project { root: folder.path().into(), sources: vec![source] };
    let clang = Clang::find(None).unwrap();
    let json = clang.parse(&project, &Default::default(), &mut Vec::new()).unwrap().remove(0).host_json;

    let trees = [Ast::read(&json, 0, false).ok().unwrap()];
    let sources = Sources::read(&[&path], &trees, clang.texts(), &clang.header_dir());
    let (macros, exports) = (Macros::of(&sources), [Exports::of(&trees[0], &sources)]);
    let (linked, scope) = (Linked::new(&exports, Some(0)), Scope::at(exports[0].main.unwrap()));
    let read = |text: &str| Lowering::new(&sources, &macros, &linked, &[]).parse_type(text, &scope).map(drop);

    assert_eq!(read("const A<n::S, 4> *(&)[3]"), Ok(()));
    let is_named = |text: String| {
        proptest::prop_assert!(read(&text).err().is_none_or(|error| error.message.contains(&text)));
        Ok(())
    };
    TestRunner::new(seeded()).run(&text_of(PIECES, 12), is_named).unwrap();
}
