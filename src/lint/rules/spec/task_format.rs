use super::Parsed;
use crate::lint::{Finding, Rule, Severity};
use crate::spec::{Plan, Task, TaskForm, TaskState};

pub static RULE: Rule = Rule {
    id: "spec/task-format",
    severity: Severity::Warning,
    summary: "A task is written so that Kiro cannot start it",
    explanation: "\
        Kiro offers to start a task only on a line of the form `- [ ] 1.1 Title`. cf-gen also reads tasks with the \
        number first, with a bold or prefixed number, or in a heading, but the other tools that share the file may \
        not. A checkbox with no number between tasks is no task for any of them, and a dependency graph that \
        is not valid JSON orders nothing.\n\n\
        `--fix` rewrites `1. [ ] Title`, and a box with slips of spacing or width.",
};

pub fn check(plan: &Parsed<Plan>, findings: &mut Vec<Finding>) {
    let tasks = &plan.content.tasks;
    for task in tasks {
        let fault = match task.form {
            TaskForm::NumberFirst => "its number stands before its checkbox",
            TaskForm::Mistyped => "its checkbox is mistyped",
            _ => continue,
        };
        let lead = standard_lead(task);
        let finding = plan.finding(&RULE, task.span, format!("Kiro cannot start task {}: {fault}", task.id));
        findings.push(finding.help(format!("start the line with `{lead}`")).fix(task.lead.range(), format!("{lead} ")));
    }
    // These are the style of a whole file, and matter only while there is something to start.
    let is_styled = |task: &&Task| matches!(task.form, TaskForm::Decorated | TaskForm::Heading(_)) && !task.is_done();
    if let Some(first) = tasks.iter().find(is_styled) {
        let fault = if first.form == TaskForm::Decorated { "its number is not plain" } else { "it is a heading" };
        let message =
            format!("Kiro cannot start task {}{}: {fault}", first.id, others(tasks.iter().filter(is_styled).count()));
        findings.push(plan.finding(&RULE, first.span, message).help("write each task as `- [ ] 1.1 Title`"));
    }
    if let Some(graph) = plan.content.broken_graph {
        let finding = plan.finding(&RULE, graph, "the dependency graph cannot be read, so its waves are ignored");
        findings.push(finding.help(r#"write it as JSON: `{"waves": [{"id": 0, "tasks": ["1.1"]}]}`"#));
    }
    let (Some(first), Some(last)) = (tasks.first(), tasks.last()) else { return };
    let between = || plan.content.stray_boxes.iter().filter(|it| (first.span.line..last.span.line).contains(&it.line));
    if let Some(stray) = between().next() {
        let message = format!("this checkbox{} has no task number", others(between().count()));
        findings.push(plan.finding(&RULE, *stray, message).help("number it, or indent it as a step of the task above"));
    }
}

fn others(count: usize) -> String {
    if count > 1 { format!(" (like {} more)", count - 1) } else { String::new() }
}

/// How the line should begin, as in `- [x] 2.`.
fn standard_lead(task: &Task) -> String {
    let mark = match task.checkbox.state {
        TaskState::Open => ' ',
        TaskState::Started(mark) => mark,
        TaskState::Done => 'x',
    };
    let star = if task.is_optional { "*" } else { "" };
    format!("- [{mark}]{star} {}{}", task.id, if task.id.contains('.') { "" } else { "." })
}
