//! Records that agents write: a line `NAME:`, then a line `- Field: value` for each field.

use super::syntax::{self, COLONS, Labelled, Span, fold, heading, is_decoration, is_prose, placeholders};
use crate::files::markdown::Line;
use crate::policy::{Field, Record, RecordKind, policy};

/// Other names for fields, folded. A label also matches by starting with a field's name.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("Start", &["howtorun", "howtostart", "run", "running", "launch", "startup", "起動", "実行方法"]),
    ("Prerequisites", &["prerequisite", "requirements", "requires", "setup", "必要な前提", "前提"]),
    (
        "Sample data",
        &["testdata", "exampledata", "demodata", "seeddata", "data", "確認用データ", "評価用データ", "サンプルデータ"],
    ),
    ("Try first", &["whattotry", "thingstotry", "trythis", "try", "firststeps", "まず試すこと"]),
    (
        "What to judge",
        &[
            "whattoevaluate",
            "whattocheck",
            "whattolookfor",
            "evaluationfocus",
            "今回確認してほしいこと",
            "確認してほしいこと",
        ],
    ),
    ("Known gaps", &["knownlimitations", "knownissues", "limitations", "gaps", "既知の未対応", "既知の制限"]),
    ("Mocks / Stubs / Fakes", &["mocks", "mock", "stubs", "fakes", "モック"]),
    ("How to stop", &["stop", "stopping", "shutdown", "howtoquit", "終了", "停止"]),
    ("Known Limitations", &["knowngaps", "knownissues", "limitations"]),
    ("Major End-to-End Flow", &["endtoendflow", "mainendtoendflow", "mainflow"]),
    ("Human Evaluation Focus", &["evaluationfocus"]),
    ("Current Build / Entry Point", &["currentbuild", "entrypoint"]),
    ("Subject", &["対象"]),
    ("What to judge on seeing it", &["whattojudge", "実際に見て判断する内容"]),
    ("Provisional decision", &["現時点の仮決定", "仮決定"]),
    ("Requirement", &["該当requirement", "該当要件"]),
    ("Problem", &["問題"]),
    ("Why work cannot go on", &["whyworkcannot", "なぜ現在の仕様のままでは進めないか"]),
    ("Smallest change", &["minimalchange", "最小の変更"]),
    ("Effect of not changing", &["impactofnotchanging", "変更しない場合の影響"]),
    ("What", &["内容"]),
    ("Why noticed", &["発見理由"]),
    ("Why not needed now", &["現在のtaskに不要な理由"]),
    ("Option for later", &["将来対応する場合の候補"]),
    ("Symptom", &["現象"]),
    ("Hypotheses tried", &["試した仮説"]),
    ("Evidence", &["得られた証拠"]),
    ("Root-cause candidates", &["現時点のrootcause候補"]),
    ("The one thing to check next", &["onethingtochecknext", "次に確認すべき一点"]),
    ("Whether scope must grow", &["scope拡大が必要か"]),
    ("Why it seems needed", &["なぜ必要に見えるか"]),
    ("In the requirements", &["inrequirements", "現在のrequirementsに含まれるか"]),
    ("Assignment", &["担当"]),
    ("Reason", &["理由"]),
];

/// A record, a ledger entry or a document, as someone filled it in.
#[derive(Debug)]
pub struct Entry {
    pub format: &'static Record,
    /// The line that opens it.
    pub span: Span,
    pub fields: Vec<Filled>,
}

#[derive(Debug)]
pub struct Filled {
    pub field: &'static Field,
    pub text: String,
    /// The line of its label.
    pub span: Span,
}

impl Entry {
    /// `name` is the field's name in the policy.
    pub fn field(&self, name: &str) -> Option<&Filled> {
        self.fields.iter().find(|filled| filled.field.name == name)
    }

    /// The names of the fields that are absent, empty or still a template's placeholder.
    pub fn missing(&self) -> Vec<&'static str> {
        let names = self.format.fields.iter().map(|field| field.name.as_str());
        names.filter(|name| self.field(name).is_none_or(Filled::is_blank)).collect()
    }

    /// Reads `- Field: value` lines, each with the lines that continue it.
    pub(super) fn from_items(format: &'static Record, opening: &Line, lines: &[Line]) -> Self {
        let mut entry = Self { format, span: Span::of_line(opening), fields: Vec::new() };
        let mut current = None;
        for line in lines {
            let label = Labelled::parse(syntax::item_text(line.text));
            match label.as_ref().and_then(|label| Some((label, field_named(format, label.name)?))) {
                Some((label, field)) => current = Some(entry.add(field, label.value(label.rest), line)),
                None if label.is_some() && syntax::indent(line.text) == 0 && syntax::is_item(line.text) => {
                    current = None
                }
                None => entry.continue_field(current, line.text),
            }
        }
        entry.trimmed()
    }

    /// Starts a field, or goes on with one that came before. Gives its index.
    pub(super) fn add(&mut self, field: &'static Field, text: &str, line: &Line) -> usize {
        let index = self.fields.iter().position(|it| it.field.name == field.name).unwrap_or(self.fields.len());
        if index == self.fields.len() {
            self.fields.push(Filled { field, text: String::new(), span: Span::of_line(line) });
        }
        self.continue_field(Some(index), text);
        index
    }

    pub(super) fn continue_field(&mut self, index: Option<usize>, text: &str) {
        if let Some(filled) = index.and_then(|index| self.fields.get_mut(index)) {
            filled.text.extend(["\n", text]);
        }
    }

    pub(super) fn trimmed(mut self) -> Self {
        self.fields.iter_mut().for_each(|filled| filled.text = filled.text.trim().to_owned());
        self
    }
}

impl Filled {
    /// Whether it starts with one of the field's values, if the field has a closed set.
    pub fn is_allowed(&self) -> bool {
        let word = self.text.split(|c: char| !syntax::narrow(c).is_ascii_alphanumeric()).find(|word| !word.is_empty());
        self.field.values.is_empty() || self.field.values.iter().any(|value| Some(fold(value)) == word.map(fold))
    }

    /// Whether it says nothing, or still has a template's placeholder outside code.
    pub fn is_blank(&self) -> bool {
        let said = || self.text.lines().map(syntax::item_text).filter(|line| !line.starts_with("```"));
        let is_unfilled = |line: &str| placeholders(line).any(|found| found.len() == line.trim_matches('`').len());
        said().all(|line| matches!(fold(line).as_str(), "" | "tbd" | "todo")) || said().any(is_unfilled)
    }
}

/// The field of `format` that `label` names. A remark in brackets may follow the name.
pub(super) fn field_named(format: &'static Record, label: &str) -> Option<&'static Field> {
    let typed = fold(label.split(['(', '（']).next().unwrap_or_default());
    let typed = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    let synonyms = |field: &Field| SYNONYMS.iter().find(|(name, _)| *name == field.name).map_or(&[][..], |it| it.1);
    // Short names must match whole, or "Run" would claim "Runtime errors".
    let starts = |name: &str| typed == name || (name.len() > 4 || !name.is_ascii()) && typed.starts_with(name);
    let fields = || format.fields.iter();
    fields()
        .find(|field| typed == fold(&field.name) || synonyms(field).contains(&typed))
        .or_else(|| fields().find(|field| starts(&fold(&field.name)) || synonyms(field).iter().any(|it| starts(it))))
}

/// The records in `text`, in prose or in a fence.
pub fn records(text: &str) -> Vec<Entry> {
    let lines: Vec<Line> = syntax::visible_lines(text).collect();
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((format, remark)) = opening(line) else { continue };
        let below = &lines[index + 1..];
        let below = &below[below.iter().take_while(|line| line.text.trim().is_empty()).count()..];
        let mut after_blank = false;
        let belongs = |next: &&Line| {
            let is_blank = next.text.trim().is_empty();
            let is_break = next.kind != line.kind || is_prose(next) && heading(next.text).is_some();
            let resumes = !std::mem::replace(&mut after_blank, is_blank) || is_blank || syntax::is_item(next.text);
            !is_break && resumes && opening(next).is_none()
        };
        let mut entry = Entry::from_items(format, line, &below[..below.iter().take_while(belongs).count()]);
        // With no field of its own, the name may be a plain word, a section's title, or "SPEC_ESCALATION: none".
        let is_label = format.name.contains('_') && line.text.contains(COLONS) && heading(line.text).is_none();
        if entry.fields.is_empty() && !(is_label && (remark.is_empty() || !syntax::says_none(remark))) {
            continue;
        }
        // What follows the name on its line says what the record is about.
        if let Some(first) = format.fields.first().filter(|first| entry.field(&first.name).is_none()) {
            entry.add(first, remark, line);
        }
        found.push(entry);
    }
    found
}

/// The record that `line` opens, and what follows its name.
fn opening<'a>(line: &Line<'a>) -> Option<(&'static Record, &'a str)> {
    let text = heading(line.text).map_or_else(|| syntax::item_text(line.text), |(_, title)| title);
    let (name, remark) = text.split_once(COLONS).unwrap_or((text, ""));
    let name = name.trim_matches(is_decoration);
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
        return None;
    }
    let format = policy().record(name).filter(|format| format.kind == RecordKind::Record)?;
    Some((format, remark.trim_matches(is_decoration)))
}
