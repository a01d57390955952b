//! Compares a program with a Terraform state, which holds every attribute as the provider left it, and does not say
//! which of them were written.

mod align;
mod gaps;
mod providers;
mod references;
mod secrets;
mod spelling;

pub(super) use self::align::Aligned;
pub(super) use self::gaps::gaps;
pub use self::references::StoredValues;
pub(super) use self::secrets::hide;
