//! Checks many repositories, none of them trusted, and makes one report.

mod clone;
mod error;
mod inputs;
mod page;
mod records;
mod remote;
mod reports;
mod resources;
mod results;
mod row;
mod runner;
mod since;
mod table;

pub use error::Error;
pub use inputs::{Inputs, Repository};
pub use remote::without_credentials;
pub use reports::{Audit, Format};
pub use results::{ResultsFile, merge};
pub use runner::Runner;
pub use since::AuditBase;
