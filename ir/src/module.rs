//! A kernel with everything that it uses.

use crate::{Arena, Block, Id, Message, Place, PlaceInfo, Statement, Ty, Types, Value, ValueInfo};

/// Names a [`Function`].
pub type FunctionId = Id<Function>;
/// Names a [`VariableInfo`].
pub type Variable = Id<VariableInfo>;
/// Names a [`Storage`].
pub type StorageId = Id<Storage>;

/// One kernel and all it reaches. Only a [`Builder`](crate::Builder) makes one, and validates it.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) types: Types,
    pub(crate) functions: Arena<Function>,
    pub(crate) values: Arena<ValueInfo>,
    pub(crate) places: Arena<PlaceInfo>,
    pub(crate) variables: Arena<VariableInfo>,
    pub(crate) storage: Arena<Storage>,
    pub(crate) messages: Arena<Message>,
    pub(crate) kernel: FunctionId,
    /// The number of each value from which on the line changes, and that line.
    pub(crate) lines: Vec<(usize, Option<SourceLine>)>,
}

/// A file of Rust and a line in it.
pub type SourceLine = (&'static str, u32);

impl Module {
    /// The name of the kernel.
    pub fn name(&self) -> &str {
        &self.functions[self.kernel].name
    }

    /// The types that the module mentions.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The entry point.
    pub fn kernel(&self) -> &Function {
        &self.functions[self.kernel]
    }

    /// Every function, the kernel too.
    pub fn functions(&self) -> &Arena<Function> {
        &self.functions
    }

    /// The memory that the module names itself.
    pub fn storage(&self) -> &Arena<Storage> {
        &self.storage
    }

    /// What the module can print or fail with.
    pub fn messages(&self) -> &Arena<Message> {
        &self.messages
    }

    /// The type and definition of a value.
    pub fn value(&self, value: Value) -> &ValueInfo {
        &self.values[value]
    }

    /// The line that a value was written on.
    pub(crate) fn line(&self, value: Value) -> Option<SourceLine> {
        self.lines[..self.lines.partition_point(|&(first, _)| first <= value.index())].last()?.1
    }

    /// The bytes of storage whose size the module fixes.
    pub(crate) fn storage_size(&self, id: StorageId) -> u64 {
        match &self.storage[id] {
            Storage::Shared(ty) | Storage::Local(ty) | Storage::Global { ty, .. } => {
                self.types.memory_layout(*ty).size
            }
            Storage::Text(bytes) => bytes.len() as u64 + 1,
            Storage::DynamicShared => 0,
        }
    }

    /// The type and path of a place.
    pub fn place(&self, place: Place) -> &PlaceInfo {
        &self.places[place]
    }

    /// The type and name of a variable.
    pub fn variable(&self, variable: Variable) -> &VariableInfo {
        &self.variables[variable]
    }
}

/// A kernel, device function or closure body.
#[derive(Clone, Debug)]
pub struct Function {
    /// The Rust name.
    pub name: String,
    /// The types of the parameters.
    pub parameters: Vec<Ty>,
    /// The type of the result.
    pub result: Ty,
    /// The code; `None` while the function is only declared.
    pub body: Option<Block>,
}

impl Function {
    /// The code, which is empty while the function is only declared.
    pub fn statements(&self) -> &[Statement] {
        self.body.as_deref().unwrap_or_default()
    }
}

/// A mutable variable that holds a plain value.
#[derive(Clone, Debug)]
pub struct VariableInfo {
    /// The Rust name.
    pub name: String,
    /// Its type.
    pub ty: Ty,
}

/// Memory that a module names without being passed a pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A static shared variable.
    Shared(Ty),
    /// The dynamic shared memory of the launch.
    DynamicShared,
    /// A `Local` of one thread.
    Local(Ty),
    /// A device global. The runtime knows what `id` means.
    Global {
        /// Opaque to this crate.
        id: u64,
        /// The type of its contents.
        ty: Ty,
    },
    /// A string literal, without its final NUL.
    Text(Vec<u8>),
}
