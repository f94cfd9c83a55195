use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "safety/home-path",
    severity: Severity::Warning,
    summary: "A prompt or hook has a path into someone's home folder",
    explanation: "\
A path below `/Users/NAME`, `/home/NAME` or `C:\\Users\\NAME` works on one machine, and tells everyone who wrote
it. Give the path from the project's root, or start it with `~`. Stand-in names such as `user`, the accounts
of common containers, and personal files such as `settings.local.json` are skipped.",
};

const HOMES: [&str; 4] = ["/Users/", "/home/", ":\\Users\\", ":\\\\Users\\\\"];
const NOBODY: &[&str] = &[
    "user",
    "username",
    "name",
    "you",
    "yourname",
    "me",
    "example",
    "shared",
    "public",
    "default",
    "runner",
    "node",
    "ubuntu",
    "vscode",
    "linuxbrew",
    "app",
    "appuser",
    "agent",
];

pub fn check(document: &Document, _: &Workspace, findings: &mut Vec<Finding>) {
    if matches!(document.kind, Kind::Spec | Kind::Ledger) || document.file_name().contains(".local.") {
        return;
    }
    let text = &document.text;
    for home in HOMES {
        for at in memchr::memmem::find_iter(text.as_bytes(), home) {
            let (before, rest) = (&text[..at], &text[at + home.len()..]);
            let name = rest.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).next().unwrap_or_default();
            let is_inside_path = home.starts_with('/')
                && before.ends_with(|c: char| c.is_ascii_alphanumeric() || ".}>_-@~*".contains(c));
            let lower = name.trim_end_matches('.').to_lowercase();
            let is_somebody =
                name.starts_with(char::is_alphabetic) && !NOBODY.contains(&&*lower) && !lower.starts_with("your");
            // `/home/feed` alone is more likely a site's page.
            let is_folder = home != "/home/" || rest[name.len()..].starts_with('/');
            if is_somebody && !is_inside_path && is_folder {
                let finding = Finding::new(
                    &RULE,
                    document,
                    at..at + home.len() + name.len(),
                    "this path leads into one person's home folder",
                );
                findings.push(finding.help("give it from the project's root, or start it with `~`"));
            }
        }
    }
}
