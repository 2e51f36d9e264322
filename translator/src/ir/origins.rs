//! What macros and templates looked like before clang expanded them.
//!
//! These are hints: a pass that follows one proves by itself that the program keeps its meaning.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroU32;

use super::{AliasId, Declaration, FunctionId, GlobalId, Location, Type};

/// The macros and templates of a program.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    /// The function-like macros that the program uses.
    pub macros: Vec<Macro>,
    /// For each use of one, its position in `macros`.
    pub uses: Vec<usize>,
    /// The uses that are whole statements, by where the outermost macro stands.
    pub statement_uses: HashMap<(FunctionId, Location), usize>,
    /// What each [`Origin`] says, innermost first.
    pub parts: Vec<Vec<MacroPart>>,
    /// The template of each instantiated function and class, by where the instances are declared.
    pub templates: HashMap<Location, Template>,
    /// The enumerators of each enum that has a name.
    pub enumerators: BTreeMap<AliasId, Vec<GlobalId>>,
    /// Where the lambdas are.
    pub lambdas: HashSet<Location>,
    /// The place and name of each template parameter whose values are named constants.
    pub parameters: HashSet<(Location, String)>,
}

/// A position in [`Origins::parts`], counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(NonZeroU32);

/// A function-like macro.
#[derive(Clone, Debug)]
pub struct Macro {
    /// Name and place.
    pub declaration: Declaration,
    /// The names of its parameters.
    pub parameters: Vec<String>,
}

/// What an expression is to one use of a macro, by its position in [`Origins::uses`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroPart {
    /// The whole expansion.
    Whole(usize),
    /// The argument at this position.
    Argument(usize, usize),
}

/// A template of a function or a class.
#[derive(Clone, Debug, Default)]
pub struct Template {
    /// Its parameters. A method has those of its class first.
    pub parameters: Vec<TemplateParameter>,
    /// The type of each variable or field as written, with local typedefs spelled out; the result is
    /// under the empty name.
    pub written_types: HashMap<String, Vec<String>>,
}

/// A parameter of a template.
#[derive(Clone, Debug)]
pub struct TemplateParameter {
    /// Its name.
    pub name: String,
    /// Its type, if it is a number or a `bool`.
    pub value_type: Option<Type>,
}

impl Origins {
    /// Whether a constant is the value that a template's parameter has in one instance.
    pub fn is_parameter(&self, constant: &Declaration) -> bool {
        !self.parameters.is_empty() && self.parameters.contains(&(constant.at, constant.name.clone()))
    }

    /// What an origin says.
    pub fn parts_of(&self, origin: Option<Origin>) -> &[MacroPart] {
        origin.map_or(&[], |origin| &self.parts[origin.0.get() as usize - 1])
    }

    /// An origin that says what an earlier one did, and more.
    pub fn extended(&mut self, earlier: Option<Origin>, more: &[MacroPart]) -> Option<Origin> {
        let mut parts = self.parts_of(earlier).to_vec();
        parts.extend(more.iter().filter(|part| !self.parts_of(earlier).contains(part)));
        self.parts.push(parts);
        u32::try_from(self.parts.len()).ok().and_then(NonZeroU32::new).map(Origin)
    }
}
