//! The parts of the machine. Each keeps its own fields, and knows nothing of the others.

mod assumptions;
mod budget;
mod changes;
mod heap;
mod modules;
mod named_guards;
mod passed;
mod registry;
mod rounds;
mod scopes;

pub use assumptions::{Assumption, Assumptions, Moment, cost_of};
pub use budget::{
    Budget, EDIT_LOOP_ROUNDS, EDIT_SYMBOL_PARTS, LONG_SIDE_STEPS, MAX_ALIKE_CALLS,
    MAX_ALTERNATIVES, MAX_CALL_DEPTH, MAX_CERTAIN_RECURSION, MAX_DOUBTFUL_ROUNDS, MAX_LOOP_ROUNDS,
    MAX_RECURSION, MAX_STRING_BYTES, MAX_VAGUE_ENTRIES, MAX_VAGUE_MEMBERS, RECURSION_STEPS,
    SIDE_STEPS, SYMBOL_PARTS,
};
pub use changes::Changes;
pub use heap::{Heap, ListId, ObjectCell, ObjectId, ObjectKind, Touched};
pub use modules::{Instance, ModuleId, Modules};
pub use passed::{Decorated, HandedOver, Passed};
pub use registry::{Registry, Written};
pub use rounds::{Round, Variable};
pub use scopes::{Receiver, ScopeId, Scopes, Slot};
