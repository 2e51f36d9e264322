//! Finds the expressions that are a whole use of a function-like macro, or one of its arguments.

use std::collections::{HashMap, HashSet};

use super::ast::{Node, Place, Position};
use super::lowering::Lowering;
use super::source::Sources;
use super::source::expansion::Expansion;
use super::source::macros::{MacroId, TokenId};
use crate::ir::{Declaration, Expr, Location, Macro, MacroPart};

/// The use of a macro that all of a node comes from.
fn expansion_of(node: Node) -> Option<Position> {
    let (begin, end) = node.begin().zip(node.end())?;
    (begin.is_from_macro() && end.is_from_macro() && begin.expansion == end.expansion)
        .then_some(begin.expansion)
}

/// Lays nodes against the tokens of an expansion, from left to right.
struct Alignment<'a, 'b> {
    sources: &'b Sources,
    expansion: &'b Expansion,
    start: Position,
    /// The first token that no node has covered.
    next: usize,
    ranges: Vec<(Node<'a>, (usize, usize))>,
}

impl<'a> Alignment<'a, '_> {
    fn find(&self, node: Node<'a>, place: Place, from: usize) -> Option<usize> {
        let file = self.sources.id(node.ast, place.spelling);
        // Text from the command line, `#` or `##` is in no file.
        let is_made = self.sources.files[file.0].text.is_empty();
        let id = Some((file, place.spelling.offset as usize));
        let mut rest = self.expansion.tokens.get(from..)?.iter();
        Some(from + rest.position(|token| if is_made { token.may_differ } else { token.id == id })?)
    }

    fn align(&mut self, node: Node<'a>) -> Option<(usize, usize)> {
        if expansion_of(node) != Some(self.start) {
            return None;
        }
        let first = self.find(node, node.begin()?, self.next)?;
        self.next = first + usize::from(node.is("ParenExpr"));
        // An overloaded operator is the first child, though it stands between the others.
        let parts = node.children().skip(usize::from(node.is("CXXOperatorCallExpr")));
        for part in parts.filter(|_| !node.is("LambdaExpr") && !node.is("SubstNonTypeTemplateParmExpr")) {
            self.align(part);
        }
        let has_closer =
            matches!(node.kind(), "ParenExpr" | "CallExpr" | "ArraySubscriptExpr" | "CompoundStmt");
        let from = if has_closer { self.next } else { first.max(self.next.saturating_sub(1)) };
        let last = self.find(node, node.end()?, from)?;
        self.next = last + 1;
        self.ranges.push((node, (first, last)));
        Some((first, last))
    }
}

impl<'a> Lowering<'a> {
    /// Looks at the uses of macros in a function of the program's own.
    pub fn find_macro_parts(&mut self, node: Node<'a>) {
        let children: Vec<Node> = node.children().collect();
        for run in children.chunk_by(|a, b| expansion_of(*a) == expansion_of(*b)) {
            match expansion_of(run[0]) {
                Some(start) => self.find_parts_of_use(run, start),
                None => run
                    .iter()
                    .filter(|it| !it.is("LambdaExpr"))
                    .for_each(|child| self.find_macro_parts(*child)),
            }
        }
    }

    fn find_parts_of_use(&mut self, nodes: &[Node<'a>], start: Position) {
        let (sources, ast) = (self.sources, nodes[0].ast);
        let token = |at: Position| -> TokenId { (sources.id(ast, at), at.offset as usize) };
        let ends = nodes.iter().flat_map(|node| node.subtree()).flat_map(|node| [node.begin(), node.end()]);
        let spelled: HashSet<TokenId> = ends.flatten().map(|place| token(place.spelling)).collect();
        let first_use = self.program.origins.uses.len();
        let Some(expansion) = Expansion::of(sources, self.macros, token(start), &spelled, first_use) else {
            return;
        };
        let is_own = |id: &MacroId| !sources.files[id.0.0].is_library;
        if !expansion.uses.iter().any(is_own) {
            return;
        }
        for &id in &expansion.uses {
            let position = self.macro_position(id);
            self.program.origins.uses.push(position);
        }
        let mut alignment = Alignment { sources, expansion: &expansion, start, next: 0, ranges: Vec::new() };
        let covered: Vec<_> = nodes.iter().filter_map(|node| alignment.align(*node)).collect();

        // An argument that is no expression of its own, as `a + b` is not in `x * x`, is only text.
        let aligned: HashSet<(usize, usize)> = alignment.ranges.iter().map(|(_, range)| *range).collect();
        let mut textual: HashSet<usize> = expansion.quoting.iter().copied().collect();
        for (range, part) in &expansion.parts {
            if let (MacroPart::Argument(this, _), false) = (part, aligned.contains(range)) {
                textual.insert(*this);
            }
        }
        let mut parts: HashMap<(usize, usize), Vec<MacroPart>> = HashMap::new();
        for &(range, part) in &expansion.parts {
            let (MacroPart::Whole(this) | MacroPart::Argument(this, _)) = part;
            if is_own(&expansion.uses[this - first_use]) && !textual.contains(&this) {
                parts.entry(range).or_default().push(part);
            }
        }
        for (node, range) in alignment.ranges.into_iter().filter(|(node, _)| !node.is("ImplicitCastExpr")) {
            self.tables.macro_parts.extend(parts.get(&range).map(|parts| (node, parts.clone())));
        }

        let all = (0, expansion.tokens.len().saturating_sub(1));
        let is_covered = covered.first().zip(covered.last()).is_some_and(|(first, last)| {
            first.0 == 0 && expansion.tokens[last.1 + 1..].iter().all(|token| token.is_semicolon)
        });
        if let Some(MacroPart::Whole(outermost)) = parts.get(&all).and_then(|parts| parts.last())
            && is_covered
            && nodes[0].parent().is_some_and(|parent| !parent.is_expression())
        {
            let place = self.frame.function.map(|(function, _)| (function, self.at(nodes[0])));
            self.program.origins.statement_uses.extend(place.map(|place| (place, *outermost)));
        }
    }

    fn macro_position(&mut self, id: MacroId) -> usize {
        if let Some(position) = self.tables.macro_positions.get(&id) {
            return *position;
        }
        let (define, file) = (self.sources.define(id), &self.sources.files[id.0.0]);
        let at = Location { file: id.0, line: file.line_of(define.start), column: 1 };
        let declaration = Declaration::synthetic(&define.name, Vec::new(), at);
        let parameters = define.parameters.clone().unwrap_or_default();
        let macros = &mut self.program.origins.macros;
        macros.push(Macro { declaration, parameters });
        self.tables.macro_positions.insert(id, macros.len() - 1);
        macros.len() - 1
    }

    /// Notes in a lowered expression what its node, and the parentheses in that, are to macros.
    pub fn with_origin(&mut self, node: Node<'a>, mut expr: Expr) -> Expr {
        if node.begin().is_some_and(|begin| begin.is_from_macro()) {
            let inner = node.unwrapped();
            let layers =
                std::iter::successors(Some(node), |layer| layer.last_child().filter(|_| *layer != inner));
            let layers: Vec<Node> = layers.collect();
            let parts = layers.iter().rev().filter_map(|layer| self.tables.macro_parts.get(layer));
            let parts: Vec<MacroPart> = parts.flatten().copied().collect();
            if !parts.is_empty() {
                expr.origin = self.program.origins.extended(expr.origin, &parts);
            }
        }
        expr
    }
}
