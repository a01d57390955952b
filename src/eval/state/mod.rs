//! The parts of the machine. Each keeps its own fields, and knows nothing of the others.

mod assumptions;
mod budget;
mod changes;
mod heap;
mod modules;
mod registry;
mod scopes;

pub use assumptions::{Assumptions, Moment};
pub use budget::{
    Budget, EDIT_SYMBOL_PARTS, LONG_SIDE_STEPS, MAX_ALTERNATIVES, MAX_CALL_DEPTH, MAX_LOOP_ROUNDS,
    MAX_RECURSION, MAX_STRING_BYTES, SIDE_STEPS, SYMBOL_PARTS,
};
pub use changes::Changes;
pub use heap::{Heap, ListId, ObjectCell, ObjectId, ObjectKind};
pub use modules::{Instance, ModuleId, Modules};
pub use registry::{Registry, Written};
pub use scopes::{Receiver, ScopeId, Scopes, Slot};
