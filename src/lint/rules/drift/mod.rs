//! Generated files that no longer match their sources.

use crate::lint::Family;

pub static FAMILY: Family = Family { rules: &[], checks: &[] };
