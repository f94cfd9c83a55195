//! Specs that do not hold together.

use crate::lint::Family;

pub static FAMILY: Family = Family { rules: &[], checks: &[] };
