//! The variables that templates see.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::functions::Scope;
use super::{Compiler, Packaging, plugin, templates_dir};
use crate::config::{EffortControl, Settings, Target};
use crate::error::Result;
use crate::policy::{Assignment, Effort, Tier, policy};

pub fn globals(settings: &Settings, packaging: Packaging) -> Vec<(&'static str, Value)> {
    let language = settings.language;
    vec![
        ("limits", Serde(settings.limits).into()),
        ("language", context! { code => language.as_str(), name => language.english_name() }),
        ("kiro_dir", settings.kiro_dir.as_str().into()),
        ("vars", Serde(&settings.vars).into()),
        ("policy", Serde(policy()).into()),
        ("plugin", (packaging == Packaging::Plugin).then_some(plugin::NAME).into()),
        ("role", "".into()),
        ("agent", Value::from(())),
    ]
}

impl Compiler<'_> {
    /// The scope of a file that `readers` load, outside any skill.
    pub(super) fn scope(&self, readers: &[Target]) -> Result<Scope> {
        let hosts: Value = readers.iter().map(|&target| host(self.settings, target)).collect();
        let mut calls = readers.iter().map(|target| target.host().skills.call.as_deref());
        let first_call = calls.next().flatten();
        let call = first_call.filter(|_| calls.all(|call| call == first_call)).unwrap_or_default();
        let namespace = if self.packaging == Packaging::Plugin { format!("{}:", plugin::NAME) } else { String::new() };
        Ok(Scope {
            variables: context! { hosts },
            call_prefix: format!("{call}{namespace}"),
            agent_prefix: namespace,
            skill: None,
            skills_dir: readers.first().map(|target| target.host().skills.dir.to_string()).unwrap_or_default(),
            templates_dir: templates_dir(self.settings)?.to_string(),
        })
    }
}

impl Scope {
    pub(super) fn with(&self, name: &str, value: impl serde::Serialize) -> Self {
        let added = Value::from(Serde(BTreeMap::from([(name, value)])));
        Self { variables: minijinja::value::merge_maps([self.variables.clone(), added]), ..self.clone() }
    }
}

fn host(settings: &Settings, target: Target) -> Value {
    let host = target.host();
    let tiers = Tier::ALL.iter().filter_map(|&tier| {
        let usual = settings.model(target, Assignment { tier, effort: None })?;
        let other_effort = if usual.effort == Some(Effort::High) { Effort::Medium } else { Effort::High };
        let other = settings.worker_name(target, Assignment { tier, effort: Some(other_effort) });
        Some(context! { name => tier.as_str(), model => usual.model, effort => Serde(usual.effort), other })
    });
    context! {
        id => target.as_str(),
        name => host.name.as_str(),
        call => host.skills.call.as_deref(),
        tiers => tiers.collect::<Value>(),
        reviewer => Serde(settings.model(target, settings.roles.reviewer())),
        debugger => Serde(settings.model(target, settings.roles.debugger())),
        effort_per_agent => host.agents.as_ref().is_some_and(|agents| agents.effort == EffortControl::PerAgent),
    }
}
