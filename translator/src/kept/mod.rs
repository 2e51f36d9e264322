//! Kernels that stay CUDA. Each is ported with an empty body, which then gives way to a launch of its source.

mod launchers;
mod source;

use std::collections::{BTreeMap, BTreeSet};

use cuport::foreign::Module;
use heck::ToShoutySnakeCase;

pub(crate) use launchers::write_launchers;

use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::gaps::{Cuts, start_with};
use crate::ir::forms::Forms;
use crate::ir::query::{holds_pointer, leads_to_pointer};
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;
use crate::outline::{Item, ItemId, Outlines, is_device_header};
use crate::project::{Project, Source};

/// What NVRTC checks the source for, unless the flags name an architecture.
const ARCHITECTURE: u32 = 90;

/// A port's handles for these are not CUDA's.
const HANDLES: [&str; 5] = ["cudaTextureObject_t", "cudaSurfaceObject_t", "tex1D", "tex2D", "tex1Dfetch"];

/// Which kernels stay CUDA.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum KeepKernels {
    /// All are ported.
    #[default]
    None,
    /// Only the host's side is ported.
    All,
    /// Those with these names, which may be qualified.
    Named(Vec<String>),
}

impl KeepKernels {
    /// Cuts the bodies of the kernels out.
    pub(crate) fn select(&self, cuts: &mut Cuts<'_>) -> Result<(), Diagnostic> {
        let outlines = cuts.outlines;
        let kernels: Vec<_> = outlines.items().filter(|(_, item)| outlines.is_kernel(item)).collect();
        let is_named = |item: &Item, name: &String| item.name() == name || item.qualified_name() == *name;
        if let KeepKernels::Named(names) = self
            && let Some(name) =
                names.iter().find(|name| !kernels.iter().any(|(_, item)| is_named(item, name)))
        {
            let known: BTreeSet<_> = kernels.iter().map(|(_, item)| item.qualified_name()).collect();
            let known = Vec::from_iter(known).join(", ");
            return Err(Diagnostic::general(format!(
                "--keep-kernels: no kernel is named `{name}`; there are: {known}"
            )));
        }
        for (id, item) in kernels {
            match self {
                KeepKernels::All => cuts.keep_kernel(id),
                KeepKernels::Named(names) if names.iter().any(|name| is_named(item, name)) => {
                    cuts.keep_kernel(id)
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The kept kernels of one source file.
pub(crate) struct Unit {
    /// Names the CUDA file in the port.
    stem: String,
    text: String,
    /// The C++ expression for each kernel, by the number in its marker.
    kernels: BTreeMap<usize, String>,
    /// The `__constant__` variables that the rest of the program uses too. The first marker is passed them.
    uniforms: Vec<String>,
}

impl Unit {
    fn static_name(&self) -> String {
        format!("CUDA_{}", self.stem.to_shouty_snake_case())
    }
}

/// Puts a marker into each kept kernel of a program, and gathers the CUDA that they need.
pub(crate) fn mark(
    program: &mut Program,
    cuts: &Cuts<'_>,
    project: &Project,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Unit>, Vec<Diagnostic>> {
    let kept: BTreeSet<&ItemId> = cuts.kept_kernels().collect();
    let mut kernels = cuts.emptied(program);
    kernels.retain(|(_, id)| kept.contains(id));
    let (mut units, mut errors, mut forms) = (Vec::new(), Vec::new(), Forms::default());
    let used = used_globals(program);
    for source in cuts.outlines.units(project) {
        let files = cuts.outlines.reached_from(source);
        let is_linked =
            program.files.iter().any(|file| file.path.canonicalize().ok() == source.path.canonicalize().ok());
        let own: Vec<_> = kernels.extract_if(.., |(_, id)| is_linked && files.contains(&id.file)).collect();
        let Some(&(first, _)) = own.first() else { continue };
        let (text, words) = source::device_source(cuts.outlines, source, own.iter().map(|(_, id)| id));
        let mut refuse = |program: &Program, id: FunctionId, cause: String| {
            let Declaration { name, at, .. } = &program[id].declaration;
            errors.push(
                program
                    .diagnostic(*at, format!("`{name}` cannot stay CUDA: {cause}"))
                    .with_code(Code::CannotStayCuda),
            );
        };
        if let Some(word) = HANDLES.iter().find(|word| words.contains(**word)) {
            refuse(
                program,
                first,
                format!("a port's textures are not CUDA's, and its file's kernels use `{word}`"),
            );
        }
        let (mut uniforms, mut pointers) = (Vec::new(), Vec::new());
        for &id in &used {
            let Global { declaration, storage, ty, .. } = &program[id];
            let is_here =
                || program[declaration.at.file].path.canonicalize().is_ok_and(|it| files.contains(&it));
            match storage {
                _ if !words.contains(&declaration.name) || !is_here() => {}
                Storage::Constant if !holds_pointer(program, ty) => {
                    uniforms.push(declaration.qualified_name());
                    let place = Expr::new(ExprKind::Global(id), ty.clone(), declaration.at);
                    pointers.push(place.address(true));
                }
                Storage::Constant | Storage::Device | Storage::Managed => {
                    refuse(
                        program,
                        first,
                        format!("the ported code uses the variable `{}` too", declaration.name),
                    );
                }
                _ => {}
            }
        }
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if units.iter().any(|unit: &Unit| unit.stem.to_shouty_snake_case() == stem.to_shouty_snake_case()) {
            stem += &format!("_{}", units.len() + 1);
        }
        let mut unit = Unit { stem, text, kernels: BTreeMap::new(), uniforms };
        for &(id, _) in &own {
            let function = &program[id];
            if let Some(&parameter) =
                function.parameters.iter().find(|&&it| leads_to_pointer(program, &function[it].ty))
            {
                let cause = "points to pointers, which a port stores in a form of its own";
                refuse(program, id, format!("`{}` {cause}", function[parameter].name));
            }
            unit.kernels.insert(id.0, expression(program, &function.declaration));
            let arguments = std::mem::take(&mut pointers);
            let placeholders: String = (0..arguments.len()).map(|position| format!("${position},")).collect();
            let template = format!("{}{}({placeholders})", launchers::MARKER, id.0);
            start_with(program, &mut forms, id, &template, arguments, Vec::new());
        }
        match check(&unit, source) {
            Ok(note) => notes.extend(note),
            Err(log) => {
                refuse(program, first, format!("NVRTC does not compile it without the host's code:\n{log}"))
            }
        }
        units.push(unit);
    }
    let unplaced = |(id, _): (FunctionId, _)| {
        program
            .diagnostic(program[id].declaration.at, "this kernel cannot stay CUDA: a macro names its header")
            .with_code(Code::CannotStayCuda)
    };
    errors.extend(kernels.into_iter().map(unplaced));
    if errors.is_empty() { Ok(units) } else { Err(errors) }
}

/// Compiles a unit, or gives a note if this machine cannot.
fn check(unit: &Unit, source: &Source) -> Result<Option<Diagnostic>, String> {
    let names: Vec<&str> = unit.kernels.values().chain(&unit.uniforms).map(String::as_str).collect();
    let unchecked = |cause: &str| {
        let message =
            format!("the kernels that stay CUDA were not compiled here: {cause}, which the port will need");
        Ok(Some(Diagnostic::about(&source.path, message)))
    };
    match Module::check_cuda(&unit.text, &names, source.flags.architecture.unwrap_or(0).max(ARCHITECTURE)) {
        Ok(()) => Ok(None),
        Err(error) if error.code() == cuport::Code::JIT_COMPILER_NOT_FOUND => unchecked("there is no NVRTC"),
        Err(error) if error.message().contains("open source file") => {
            unchecked("the toolkit's headers are missing")
        }
        Err(error) => Err(error.message().split_once('\n').map_or(error.message(), |it| it.1).to_owned()),
    }
}

fn used_globals(program: &Program) -> BTreeSet<GlobalId> {
    let mut used = BTreeSet::new();
    for body in program.functions.iter().filter_map(|function| function.body.as_ref()) {
        EachExpr(|expr| {
            if let ExprKind::Global(id) = expr.kind {
                used.insert(id);
            }
        })
        .list(&body.statements);
    }
    used
}

/// How C++ names a function or a class, with its template arguments.
fn expression(program: &Program, declaration: &Declaration) -> String {
    let spell = |argument: &TemplateArgument| match argument {
        TemplateArgument::Type(ty) => spelled(program, ty),
        TemplateArgument::Value(value) => value.to_string(),
        TemplateArgument::Name(name) => name.clone(),
    };
    match declaration.template_arguments.iter().map(spell).collect::<Vec<_>>().join(", ") {
        arguments if arguments.is_empty() => declaration.qualified_name(),
        arguments => format!("{}<{arguments}>", declaration.qualified_name()),
    }
}

fn spelled(program: &Program, ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        Type::Int(IntType { bits, signed }) => {
            let name = ["char", "short", "int", "long long", "__int128"][bits.ilog2() as usize - 3];
            if *signed { name.into() } else { format!("unsigned {name}") }
        }
        Type::Pointer(it) => {
            format!("{}{}*", spelled(program, &it.pointee), if it.is_const { " const" } else { "" })
        }
        Type::Array(element, length) => format!("{}[{length}]", spelled(program, element)),
        Type::Record(id) => expression(program, &program[*id].declaration),
        Type::Void | Type::Function(_) => "void".into(),
    }
}

/// A note that offers to keep the kernels that these errors lie in.
pub(crate) fn offer(outlines: &Outlines, errors: &[Diagnostic]) -> Option<Diagnostic> {
    let errors = errors.iter().filter(|error| error.code != Code::CannotStayCuda);
    let items = errors.filter_map(|error| outlines.at(&error.file, error.line, error.column));
    let items: Vec<&Item> = items.map(|(id, _)| outlines.item(&id)).collect();
    let mut needed: BTreeSet<&str> = items
        .iter()
        .filter(|it| outlines.is_kernel(it) || outlines.is_device_only(it))
        .map(|it| it.name())
        .collect();
    let mut kernels = BTreeSet::new();
    // Callers come after what they call, mostly, so one sweep finds the kernels above a device function.
    for (id, item) in outlines.items().filter(|(_, it)| outlines.is_kernel(it) || outlines.is_device_only(it))
    {
        if outlines.files[&id.file].words(item).any(|word| needed.contains(word.as_str())) {
            needed.insert(item.name());
            kernels.extend(outlines.is_kernel(item).then(|| item.qualified_name()));
        }
    }
    let option = match Vec::from_iter(kernels).join(",") {
        names if !names.is_empty() => format!("--keep-kernels={names}"),
        _ if items.iter().any(|item| is_device_header(item.name())) => "--keep-kernels[=NAME,..]".into(),
        _ => return None,
    };
    Some(Diagnostic::general(format!("`{option}` leaves such kernels as CUDA, and ports the rest")))
}
