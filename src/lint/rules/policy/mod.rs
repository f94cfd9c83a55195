//! Instructions that contradict the policy.

use crate::lint::Family;

pub static FAMILY: Family = Family { rules: &[], checks: &[] };
