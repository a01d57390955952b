//! Why code that was passed over may hide a change.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    EditedCall,
    ComputedImport,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EditedCall => "this call into code that is not read is edited",
            Self::ComputedImport => "which module this imports is not known",
        })
    }
}
