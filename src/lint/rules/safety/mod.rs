//! What should not be in a shared prompt.

mod home_path;
mod invisible;
mod secret;

use crate::lint::{Check, Family};

pub static FAMILY: Family = Family {
    rules: &[&secret::RULE, &invisible::RULE, &home_path::RULE],
    checks: &[Check::Document(secret::check), Check::Document(invisible::check), Check::Document(home_path::check)],
};
