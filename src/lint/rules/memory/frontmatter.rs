use crate::error::unknown;
use crate::lint::document::below;
use crate::lint::header::{Fault, Slip};
use crate::lint::{Document, Finding, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "memory/frontmatter",
    severity: Severity::Warning,
    summary: "A steering or rule file does not say rightly when to load it",
    explanation: "\
In Kiro's steering, `inclusion` is `always` (the default), `manual`, `fileMatch` with a `fileMatchPattern`, or
`auto` with a `name` and a `description`. The frontmatter must be the very start of the file. Antigravity
drops a rule file that has no `trigger`.",
};

pub fn check(file: &Document, workspace: &Workspace) -> Option<Finding> {
    let (host, mode) = file.loaders().find_map(|(host, loader)| {
        let rules = loader.memory.rules.as_ref()?;
        below(file.path.as_str(), &rules.dir).and(Some((host, rules.mode.as_ref()?)))
    })?;
    let key = &mode.key;
    let at = |line, message: String| Finding::in_file(&RULE, &file.path, message).at_line(line);
    let header = match file.header() {
        Err(Fault::Invalid { line, cause }) if file.text.contains(key) => {
            return Some(at(*line, format!("the frontmatter is not valid YAML: {cause}")));
        }
        header => header.ok(),
    };
    let Some((header, entry)) = header.and_then(|header| Some((header, header.get(key)?))) else {
        let help = format!("start the file with frontmatter such as `{key}: always_on`");
        return mode.required.then(|| at(Some(1), format!("{host} drops a rule file that has no `{key}`")).help(help));
    };
    if let Some(repair) = header.repairs.iter().find(|repair| repair.slip != Slip::Unquoted) {
        let finding = Finding::new(&RULE, file, repair.span.clone(), format!("this keeps {host} from seeing `{key}`"));
        return Some(finding.help("start the file with `---`, and use ASCII colons").with_fix(repair.fix()));
    }
    let value = entry.value.as_str().unwrap_or_default();
    let message = match mode.values.get(value) {
        None if mode.values.is_empty() || workspace.knows(value) => return None,
        None => unknown(key, value, mode.values.keys()),
        Some(needed) => format!("`{value}` needs a `{}`", needed.iter().find(|key| header.get(key).is_none())?),
    };
    Some(Finding::new(&RULE, file, entry.span(), message))
}
