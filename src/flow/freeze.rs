//! The requirements freeze: recording it, opening it, and telling when it has been broken.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use regex::Regex;

use super::edited_file::EditedFile;
use super::git::Git;
use super::session::Session;
use super::stage::Step;
use super::state::{Flow, Freeze};
use super::{Board, Note, Reply, Stage, some_of, stored};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::files::{content_hash, merge};
use crate::spec::{Metadata, Plan, Requirements, Resolution, Target, Task};

/// How the requirements differ from the frozen ones.
pub struct Changes {
    /// The ids of criteria that were changed, added or removed. Empty if only other text changed.
    pub criteria: Vec<String>,
    /// The ids of the tasks that cite them.
    pub tasks: Vec<String>,
}

/// None if `requirements`, the file's text, is as it was frozen, or is not frozen now.
pub fn changes(flow: &Flow, requirements: &str, plan: &Plan) -> Option<Changes> {
    compare(flow.freeze.as_ref().filter(|_| flow.is_frozen())?, requirements, plan)
}

fn compare(freeze: &Freeze, text: &str, plan: &Plan) -> Option<Changes> {
    if freeze.hash == whole_hash(text) {
        return None;
    }
    let requirements = Requirements::parse(text);
    let hashes = criterion_hashes(&requirements);
    let differs = |id: &&String| freeze.criteria.get(*id) != hashes.get(*id);
    let edited: Vec<usize> =
        (0..requirements.criteria.len()).filter(|&at| differs(&&requirements.criteria[at].id)).collect();
    let removed: BTreeSet<&String> = freeze.criteria.keys().filter(|id| !hashes.contains_key(*id)).collect();
    let held_removed: BTreeSet<&str> = removed.iter().filter_map(|id| Some(id.rsplit_once('.')?.0)).collect();
    let cites_change = |task: &&Task| {
        plan.citations(task).iter().any(|reference| match (requirements.resolve(reference), &reference.target) {
            (_, Target::One(key)) if held_removed.contains(key.as_str()) => true,
            (_, Target::All) if !removed.is_empty() => true,
            (Resolution::Found(cited), _) => {
                edited.get(edited.partition_point(|at| *at < cited.start)).is_some_and(|at| cited.contains(at))
            }
            _ => !removed.is_empty(),
        })
    };
    let edited_ids = edited.iter().map(|&at| &requirements.criteria[at].id);
    Some(Changes {
        criteria: edited_ids.chain(removed.iter().copied()).cloned().collect(),
        tasks: plan.tasks.iter().filter(cites_change).map(|task| task.id.clone()).collect(),
    })
}

impl std::fmt::Display for Changes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (some_of(&self.criteria), some_of(&self.tasks)) {
            (criteria, _) if criteria.is_empty() => f.write_str("only text outside the criteria"),
            (criteria, tasks) if tasks.is_empty() => write!(f, "criteria {criteria}, which no task cites"),
            (criteria, tasks) => write!(f, "criteria {criteria}, cited by tasks {tasks}"),
        }
    }
}

/// Ticks, blank lines and spaces at the end of a line are no change.
fn whole_hash(text: &str) -> String {
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    content_hash(lines.map(|line| unticked(line) + "\n").collect::<String>())
}

fn unticked(line: &str) -> String {
    static TICKED: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^([ \t>#*+.)0-9-]*)\[[xX✓✔~-]\]").ok());
    match line.contains('[').then(|| TICKED.as_ref()).flatten() {
        Some(ticked) => ticked.replace(line, "$1[ ]").into_owned(),
        None => line.to_owned(),
    }
}

fn criterion_hashes(requirements: &Requirements) -> BTreeMap<String, String> {
    let mut hashes = BTreeMap::<String, String>::new();
    for criterion in &requirements.criteria {
        // A file may repeat an id, whose hash then covers every copy.
        let hash = hashes.entry(criterion.id.clone()).or_default();
        *hash = format!("{:.12}", content_hash(format!("{hash}{}", whole_hash(&criterion.text))));
    }
    hashes
}

impl Board<'_> {
    /// Empty if there is no such file.
    pub(super) fn requirements(&self) -> Result<String> {
        let root = &self.project.root;
        Ok(stored::read_text(root, &self.feature.requirements_file(root))?.unwrap_or_default())
    }

    /// Refuses unless the requirements are frozen, and as they were then.
    pub(super) fn require_frozen(&self) -> Result<()> {
        let (file, freeze) = (self.feature.requirements_file(&self.project.root), self.command("freeze", ""));
        match &self.flow.freeze {
            None => Err(Error::refused("the requirements are not frozen").help(self.before_the_freeze())),
            Some(Freeze { opened: Some(reason), .. }) => {
                Err(Error::refused(format!("the requirements are open, not frozen: {reason}"))
                    .help(format!("once the human approves the changed requirements, {freeze}")))
            }
            Some(frozen) => compare(frozen, &self.requirements()?, &self.plan).map_or(Ok(()), |changes| {
                let open = self.command("freeze", "--open --reason TEXT");
                Err(Error::refused(format!("changed since the freeze: {changes}")).in_file(&file).help(format!(
                    "restore the frozen requirements; or, on the human's word, {open} and then {freeze}"
                )))
            }),
        }
    }
}

pub fn freeze(project: &Project, feature: &str) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    let (text, file) = (session.requirements()?, session.feature.requirements_file(&project.root));
    if text.trim().is_empty() {
        return Err(Error::refused("there are no requirements to freeze")
            .in_file(file)
            .help("write them with the kiro-spec-requirements skill"));
    }
    merge::conflict(&text, &file).map_or(Ok(()), Err)?;
    let metadata = with_approval(&session, true)?;
    let criteria = criterion_hashes(&Requirements::parse(&text));
    let warning = criteria.is_empty().then(|| format!("{file} has no numbered criteria, so packets cannot quote any"));
    let mut said = format!("Froze the requirements of {} (criteria: {}).", session.feature.name, criteria.len());
    if session.flow.is_frozen() {
        session.require_frozen()?;
        said = format!("The requirements of {} are already frozen, and unchanged.", session.feature.name);
    } else {
        let changes = session.flow.freeze.as_ref().and_then(|earlier| compare(earlier, &text, &session.plan));
        // Without numbered criteria, any change may be one of behaviour.
        let is_changed = changes.as_ref().is_some_and(|changes| !changes.criteria.is_empty() || criteria.is_empty());
        let stage = session.flow.stage;
        session.step(if is_changed { Step::FreezeChanged } else { Step::Freeze }, "`freeze`")?;
        said.extend(changes.map(|changes| format!("\nChanged: {changes}.")));
        if stage != Stage::Fixing && session.flow.stage == Stage::Fixing {
            said += " The stage is `fixing`, since the gate must pass again.";
        }
        let at = Git::at(&project.root).mark();
        session.flow.first_freeze.get_or_insert_with(|| at.clone());
        session.flow.freeze = Some(Freeze { at, hash: whole_hash(&text), criteria, opened: None });
    }
    metadata.map_or(Ok(()), |metadata| metadata.save(&project.root))?;
    Ok(Reply::new(said, session.commit()?.next_step()).warning(warning))
}

pub fn open(project: &Project, feature: &str, reason: &Note) -> Result<Reply> {
    let mut session = Session::open(project, feature)?;
    let Some(freeze) = &mut session.flow.freeze else {
        return Err(Error::refused("the requirements were never frozen, so they are open").help(session.next_step()));
    };
    freeze.opened = Some(reason.to_string());
    session.step(Step::Open, "`freeze --open`")?;
    with_approval(&session, false)?.map_or(Ok(()), |metadata| metadata.save(&project.root))?;
    let board = session.commit()?;
    Ok(Reply::new(format!("Opened the requirements of {}.", board.feature.name), board.next_step()))
}

/// spec.json with `approvals.requirements` set. None if there is no such file, or nothing to change.
fn with_approval(board: &Board, is_approved: bool) -> Result<Option<EditedFile>> {
    let mut metadata = EditedFile::open(&board.project.root, board.feature.file("spec.json"))?;
    if metadata.text.trim().is_empty() {
        return Ok(None);
    }
    let file = metadata.file.clone();
    // Strict JSON with a bound on nesting, which the editing parser alone would not ask for.
    Metadata::parse(&metadata.text).map_err(|error| error.in_file(&file))?;
    let root = CstRootNode::parse(&metadata.text, &ParseOptions::default());
    let root = root.map_err(|error| Error::failed(error).in_file(&file))?;
    let approvals = root.object_value().and_then(|top| top.object_value_or_create("approvals")).ok_or_else(|| {
        Error::failed("`approvals` is not an object").in_file(&file).help("correct or remove that key")
    })?;
    match approvals.object_value_or_create("requirements") {
        Some(approval) => {
            set(&approval, "generated", true);
            set(&approval, "approved", is_approved);
        }
        // cc-sdd's first schema had a bare boolean here.
        None => set(&approvals, "requirements", is_approved),
    }
    let edited = root.to_string();
    Ok((std::mem::replace(&mut metadata.text, edited) != metadata.text).then_some(metadata))
}

fn set(object: &CstObject, key: &str, value: bool) {
    match object.get(key) {
        Some(property) => property.set_value(CstInputValue::Bool(value)),
        None => drop(object.append(key, CstInputValue::Bool(value))),
    }
}
