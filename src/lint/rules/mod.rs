//! The rules: a folder for each family, and a file for each rule.

mod drift;
mod policy;
mod spec;

use super::Family;

pub static FAMILIES: &[&Family] = &[&drift::FAMILY, &policy::FAMILY, &spec::FAMILY];
