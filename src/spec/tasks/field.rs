//! The `_Label: value_` lines of a task.

use crate::policy::{Assignment, keyword_enum};
use crate::spec::syntax::{Labelled, Span, fold, is_decoration, narrow};

keyword_enum! {
    /// `as_str` gives the label, and the names in the policy's `Task` record parse to the first seven.
    pub enum TaskField ("task field") {
        Goal = "Goal",
        AcceptanceCriteria = "Acceptance Criteria",
        Boundary = "Boundary",
        OutOfScope = "Out of Scope",
        RequiredTests = "Required Tests",
        StopConditions = "Stop Conditions",
        EscalationConditions = "Escalation Conditions",
        Requirements = "Requirements",
        Depends = "Depends",
        Tier = "Tier",
        Writes = "Writes",
        Context = "Context",
        Blocked = "Blocked",
    }
}

#[derive(Clone, Debug)]
pub struct FieldValue {
    pub field: TaskField,
    /// Whole, with wrapped lines joined. A field that is given twice has a line for each.
    pub text: String,
    pub span: Span,
}

impl TaskField {
    /// The seven fields that the policy asks of every task.
    pub fn required() -> impl Iterator<Item = Self> {
        let record = crate::policy::policy().record("Task");
        record.into_iter().flat_map(|record| &record.fields).filter_map(|field| field.name.parse().ok())
    }

    pub(super) fn labelled(label: &Labelled) -> Option<Self> {
        Some(match fold(label.name).as_str() {
            "goal" | "ゴール" | "目標" => Self::Goal,
            "acceptancecriteria" | "acceptance" | "受け入れ基準" | "受け入れ条件" => {
                Self::AcceptanceCriteria
            }
            "boundary" | "boundaries" | "境界" => Self::Boundary,
            "outofscope" | "スコープ外" | "対象外" => Self::OutOfScope,
            "requiredtests" | "requiredtest" | "必須テスト" => Self::RequiredTests,
            "stopconditions" | "stopcondition" | "停止条件" => Self::StopConditions,
            "escalationconditions" | "escalationcondition" | "エスカレーション条件" => {
                Self::EscalationConditions
            }
            "requirements" | "requirement" | "requirementstraceability" | "requirementscoverage" | "validates" => {
                Self::Requirements
            }
            "要件" | "対応要件" | "需求" | "验证需求" | "验证" => Self::Requirements,
            "depends" | "dependson" | "依存" | "依赖" => Self::Depends,
            "tier" | "targettier" => Self::Tier,
            "writes" | "writescope" => Self::Writes,
            "context" => Self::Context,
            "blocked" => Self::Blocked,
            _ => return None,
        })
    }
}

impl FieldValue {
    /// The value as a tier. A remark in brackets may follow it.
    pub fn assignment(&self) -> Result<Assignment, String> {
        let typed: String = self.text.chars().map(narrow).take_while(|c| *c != '(').collect();
        typed.trim_matches(is_decoration).parse()
    }
}

/// Cuts `text` before each italic field in it, since a line may hold a title and several fields.
pub fn segments(text: &str) -> impl Iterator<Item = &str> {
    let starts_field = |at: &usize| Labelled::parse(&text[*at..]).is_some_and(|it| TaskField::labelled(&it).is_some());
    let cuts = text.match_indices(" _").map(|(at, _)| at + 1).filter(starts_field).chain([text.len()]);
    let mut start = 0;
    cuts.map(move |end| text[std::mem::replace(&mut start, end)..end].trim())
}
