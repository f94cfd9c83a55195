//! Reads tasks.md in two steps: which lines belong to which task, then what each task's lines say.

use std::collections::{HashMap, HashSet};

use super::field::{FieldValue, TaskField, segments};
use super::line::{TaskForm, TaskLine, split_parallel};
use super::{Plan, Task};
use crate::files::markdown::{Line, LineKind};
use crate::files::offset;
use crate::spec::id::Id;
use crate::spec::reference::{Reference, Target, references};
use crate::spec::syntax::{self, Labelled, Span, fold, heading, indent, is_prose};

const NOTES_HEADINGS: [&str; 4] = ["implementationnotes", "実装メモ", "実装ノート", "实现说明"];

/// A task's lines, before they are read.
struct Outline<'a> {
    line: Line<'a>,
    /// What follows the title on the task's own line.
    inline_fields: Vec<&'a str>,
    below: Vec<Line<'a>>,
}

impl Plan {
    pub fn parse(text: &str) -> Self {
        let lines: Vec<Line> = syntax::visible_lines(text).collect();
        let mut plan = Self { notes: notes(&lines), ..Self::default() };
        match waves(text, &lines) {
            Ok(waves) => plan.waves = waves,
            Err(start) => plan.broken_graph = Some(start),
        }
        let outlines = plan.outline(&lines);
        plan.follows_policy = outlines.iter().any(Outline::has_italic_goal);
        for (task, outline) in plan.tasks.iter_mut().zip(&outlines) {
            outline.fill(task, text, plan.follows_policy);
        }
        plan
    }

    fn outline<'a>(&mut self, lines: &[Line<'a>]) -> Vec<Outline<'a>> {
        let mut outlines: Vec<Outline> = Vec::new();
        let mut latest = HashMap::new();
        let mut current: Option<usize> = None;
        let mut after_blank = false;
        for (line, start) in lines.iter().zip(task_lines(lines)) {
            if let Some(start) = start {
                current = Some(self.tasks.len());
                outlines.push(self.add_task(start, line, &mut latest));
            } else {
                current = current.and_then(|index| self.owner(index, line, after_blank, &outlines));
                if let Some(index) = current {
                    outlines[index].below.push(*line);
                }
                let is_step = current.is_some_and(|index| {
                    indent(line.text) > indent(outlines[index].line.text)
                        || matches!(self.tasks[index].form, TaskForm::Heading(_))
                });
                if !is_step && is_prose(line) && syntax::is_item(line.text) {
                    let item = syntax::item_text(line.text);
                    self.stray_boxes.extend(syntax::checkbox(item).map(|_| Span::of_line(line)));
                }
            }
            after_blank = line.text.trim().is_empty();
        }
        outlines
    }

    fn add_task<'a>(
        &mut self,
        start: TaskLine<'a>,
        line: &Line<'a>,
        latest: &mut HashMap<String, usize>,
    ) -> Outline<'a> {
        let (index, key) = (self.tasks.len(), start.id.key());
        let parent = key.rmatch_indices('.').find_map(|(dot, _)| latest.get(&key[..dot])).copied();
        let mut parts = segments(start.title.trim_end());

        if let Some(parent) = parent {
            self.tasks[parent].children.push(index);
        }
        self.tasks.push(Task {
            index,
            id: start.id.label(),
            id_span: Span::of(start.id.written, line),
            title: parts.next().unwrap_or_default().to_owned(),
            span: Span::of_line(line),
            lead: Span { end: Span::of(start.title.trim_start(), line).start, ..Span::of_line(line) },
            form: start.form,
            checkbox: start.checkbox,
            is_parallel: false,
            is_optional: start.is_starred || parent.is_some_and(|parent| self.tasks[parent].is_optional),
            parent,
            children: Vec::new(),
            body: String::new(),
            fields: Vec::new(),
            requirements: Vec::new(),
            depends: Vec::new(),
        });
        for (dot, _) in key.match_indices('.') {
            self.groups.entry(key[..dot].to_owned()).or_insert(index..index).end = index + 1;
        }
        self.by_key.entry(key.clone()).or_insert(index);
        latest.insert(key, index);
        Outline { line: *line, inline_fields: parts.collect(), below: Vec::new() }
    }

    /// The task that `line` belongs to, if the line before it belonged to task `index`.
    fn owner(&self, index: usize, line: &Line, after_blank: bool, outlines: &[Outline]) -> Option<usize> {
        let task = &self.tasks[index];
        if line.text.trim().is_empty() || matches!(line.kind, LineKind::Code | LineKind::FenceClose) {
            return Some(index);
        }
        let level = heading(line.text).map(|(level, _)| level);
        if let TaskForm::Heading(own) = task.form {
            return (level.is_none_or(|level| level > own) && !syntax::is_rule(line.text)).then_some(index);
        }
        let depth = |task: &Task| indent(outlines[task.index].line.text);
        if let Some(owner) = self.lineage(task).find(|task| depth(task) < indent(line.text)) {
            return level.is_none().then_some(owner.index);
        }
        let text = syntax::item_text(line.text);
        let is_field = Labelled::parse(text).is_some_and(|label| TaskField::labelled(&label).is_some());
        let is_break = level.is_some() || syntax::is_rule(line.text) || syntax::checkbox(text).is_some();
        (!is_break && (is_field || !after_blank)).then_some(index)
    }
}

/// For each line, the task that it starts.
fn task_lines<'a>(lines: &[Line<'a>]) -> Vec<Option<TaskLine<'a>>> {
    let mut starts: Vec<_> = lines.iter().map(|line| is_prose(line).then(|| TaskLine::parse(line)).flatten()).collect();
    let bulleted = starts.iter().flatten().filter(|start| start.form != TaskForm::NumberFirst && !start.is_doubtful());
    let taken: HashSet<String> = bulleted.map(|start| start.id.key()).collect();
    let mut last_top_level = 0;
    for (slot, line) in starts.iter_mut().zip(lines) {
        let Some(start) = slot else { continue };
        let top_level = start.id.number.split('.').next().and_then(|number| number.parse::<u64>().ok()).unwrap_or(0);
        let is_next = top_level == last_top_level + 1 && indent(line.text) == 0;
        let is_checklist = start.form == TaskForm::NumberFirst
            && (taken.contains(&start.id.key()) || indent(line.text) > 0 && !start.id.is_dotted());
        if is_checklist || start.is_doubtful() && !is_next {
            *slot = None;
        } else {
            last_top_level = top_level;
        }
    }
    starts
}

impl<'a> Outline<'a> {
    fn has_italic_goal(&self) -> bool {
        let below = self.below.iter().filter(|line| is_prose(line)).map(|line| syntax::item_text(line.text));
        let mut labels = self.inline_fields.iter().copied().chain(below).filter_map(Labelled::parse);
        labels.any(|it| it.is_italic() && fold(it.name) == "goal")
    }

    fn fill(&self, task: &mut Task, text: &str, follows_policy: bool) {
        let wrapped = if matches!(task.form, TaskForm::Heading(_)) { &[] } else { wrapped_title(&self.below) };
        task.title.extend(wrapped.iter().flat_map(|line| [" ", line.text.trim()]));
        (task.is_parallel, task.title) = split_parallel(&task.title);
        let mut reader = FieldReader { task, text, follows_policy };
        for part in &self.inline_fields {
            reader.read(part, &self.line, None);
        }
        let mut body: Vec<&str> = Vec::new();
        let mut rest = &self.below[wrapped.len()..];
        while let [line, following @ ..] = rest {
            rest = following;
            if !is_prose(line) {
                body.push(line.text);
                continue;
            }
            let mut parts = segments(syntax::item_text(line.text)).enumerate().peekable();
            while let Some((position, part)) = parts.next() {
                let is_last = parts.peek().is_none();
                let continuation = || if is_last { continuation(line, following) } else { &[] };
                let is_known = Labelled::parse(part).is_some_and(|label| TaskField::labelled(&label).is_some());
                if is_known && reader.read(part, line, continuation().last()) {
                    rest = &following[continuation().len()..];
                } else if position == 0 {
                    body.push(&line.text[..offset(part, line.text) + part.len()]);
                }
            }
        }
        task.body = dedent(&body);
    }
}

/// The plain lines that directly follow a task's own.
fn wrapped_title<'l, 'a>(below: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let is_plain = |line: &&Line| {
        let text = line.text.trim();
        let is_marked = text.is_empty() || syntax::is_item(text) || text.starts_with(['|', '>']);
        is_prose(line) && !is_marked && Labelled::parse(text).is_none()
    };
    &below[..below.iter().take_while(is_plain).count()]
}

/// The lines that go on with the field on `line`: wrapped text, and a list below it.
fn continuation<'l, 'a>(line: &Line, following: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let (depth, is_listed) = (indent(line.text), syntax::is_item(line.text));
    let is_finished = line.text.trim_end().ends_with('_') && !line.text.trim_end().ends_with(":_");
    let continues = |next: &&Line| {
        let label = Labelled::parse(syntax::item_text(next.text));
        let is_field = label.is_some_and(|it| it.is_italic() || TaskField::labelled(&it).is_some());
        let is_wrapped = !syntax::is_item(next.text) && (is_listed || !next.text.trim_start().starts_with("**"));
        !next.text.trim().is_empty() && !is_field && (indent(next.text) > depth || is_wrapped)
    };
    &following[..if is_finished { 0 } else { following.iter().take_while(continues).count() }]
}

struct FieldReader<'a> {
    task: &'a mut Task,
    text: &'a str,
    follows_policy: bool,
}

impl FieldReader<'_> {
    /// Takes `part` of `line`, and the lines down to `last`, if they are a field.
    fn read(&mut self, part: &str, line: &Line, last: Option<&Line>) -> bool {
        let Some(label) = Labelled::parse(part) else { return false };
        let Some(field) = TaskField::labelled(&label) else { return false };
        let first = Span::of(label.rest, line);
        let whole = &self.text[first.start..last.map_or(first.end, |last| last.start + last.text.len())];
        let value = label.value(whole);
        let span = first.narrowed(value, whole);
        let cited = match field {
            TaskField::Requirements => references(value, span, |text| Id::requirement(text)),
            TaskField::Depends => references(value, span, |text| Id::task(text)),
            _ => Vec::new(),
        };
        let value = FieldValue { field, text: syntax::unwrap_lines(value), span };
        // In an older spec, "Context: ..." or "Writes: ..." without italics is an ordinary remark.
        let is_meant = match field {
            _ if label.is_italic() => true,
            TaskField::Requirements | TaskField::Depends => !cited.is_empty(),
            TaskField::Tier if value.assignment().is_ok() => true,
            _ => self.follows_policy,
        };
        if !is_meant {
            return false;
        }
        if field == TaskField::Depends { &mut self.task.depends } else { &mut self.task.requirements }.extend(cited);
        match self.task.fields.iter_mut().find(|earlier| earlier.field == field) {
            Some(earlier) => earlier.text.extend(["\n", &value.text]),
            None => self.task.fields.push(value),
        }
        true
    }
}

fn dedent(lines: &[&str]) -> String {
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| margin(line)).min().unwrap_or(0);
    let moved: Vec<&str> = lines.iter().map(|line| line[common.min(margin(line))..].trim_end()).collect();
    moved.join("\n").trim_matches('\n').to_owned()
}

/// The lines under the first heading that `is_wanted`, given in folded form.
fn section<'l, 'a>(lines: &'l [Line<'a>], is_wanted: impl Fn(&str) -> bool) -> &'l [Line<'a>] {
    let title = |line: &Line<'a>| heading(line.text).filter(|_| is_prose(line));
    let level = |line| title(line).filter(|(_, title)| is_wanted(&fold(title))).map(|(level, _)| level);
    let Some((start, own)) = lines.iter().enumerate().find_map(|(index, line)| Some((index, level(line)?))) else {
        return &[];
    };
    let below = &lines[start + 1..];
    &below[..below.iter().take_while(|line| title(line).is_none_or(|(level, _)| level > own)).count()]
}

fn notes(lines: &[Line]) -> String {
    let notes = section(lines, |title| NOTES_HEADINGS.iter().any(|known| title.starts_with(known)));
    dedent(&notes.iter().map(|line| line.text).collect::<Vec<_>>())
}

/// The error is where a graph starts that cannot be read.
fn waves(text: &str, lines: &[Line]) -> Result<Vec<Vec<Reference>>, Span> {
    #[derive(serde::Deserialize)]
    struct Graph<'a> {
        #[serde(borrow)]
        waves: Vec<Wave<'a>>,
    }
    #[derive(serde::Deserialize)]
    struct Wave<'a> {
        #[serde(borrow)]
        tasks: Vec<&'a serde_json::value::RawValue>,
    }

    let graph = section(lines, |title| title.contains("dependencygraph"));
    let code = graph.iter().skip_while(|line| line.kind != LineKind::Code);
    let code: Vec<&Line> = code.take_while(|line| line.kind == LineKind::Code).collect();
    let (Some(first), Some(last)) = (code.first(), code.last()) else { return Ok(Vec::new()) };
    let json = &text[first.start..last.end];
    if !json.contains("\"waves\"") {
        return Ok(Vec::new());
    }
    let graph: Graph = serde_json::from_str(json).map_err(|_| Span::of_line(first))?;
    let reference = |task: &serde_json::value::RawValue| {
        let written = task.get().trim_matches('"');
        let start = offset(written, text);
        let line = code.get(code.partition_point(|line| line.end <= start))?.number;
        let span = Span { line, start, end: start + written.len() };
        Some(Reference { text: written.to_owned(), target: Target::One(Id::task(written)?.key()), span })
    };
    Ok(graph.waves.into_iter().map(|wave| wave.tasks.into_iter().filter_map(reference).collect()).collect())
}
