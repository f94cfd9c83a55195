//! What the hook rules look at.

use std::fmt::Display;

use jsonc_parser::ast::{Object, ObjectProp, StringLit};
use jsonc_parser::common::Ranged;

use crate::lint::loader::Hooks;
use crate::lint::{Document, Finding, Rule};

pub struct HookFile<'a> {
    pub document: &'a Document,
    pub host: &'a str,
    pub support: &'a Hooks,
}

impl HookFile<'_> {
    pub fn finding(&self, rule: &'static Rule, node: &impl Ranged, message: impl Display) -> Finding {
        Finding::new(rule, self.document, node.start()..node.end(), message)
    }

    pub fn commands<'a>(&self, handler: &'a Object<'a>) -> Vec<&'a StringLit<'a>> {
        let keys = self.support.command_keys.iter().map(String::as_str);
        let keys = keys.chain(self.support.command_keys.is_empty().then_some("command"));
        keys.filter_map(|key| handler.get_string(key)).collect()
    }
}

/// The parts of a file that have the right shape.
#[derive(Default)]
pub struct Parts<'a> {
    pub events: Vec<&'a ObjectProp<'a>>,
    pub matchers: Vec<&'a StringLit<'a>>,
    pub handlers: Vec<&'a Object<'a>>,
}
