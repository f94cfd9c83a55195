use encoding_rs::UTF_8;

use crate::compile::BLOCK_END;
use crate::config::Target;
use crate::files::Text;
use crate::lint::document::{resolve, split_path};
use crate::lint::loader::{Chain, loader};
use crate::lint::{Document, Finding, Kind, Rule, Severity, Workspace};

pub static RULE: Rule = Rule {
    id: "memory/chain",
    severity: Severity::Error,
    summary: "Codex cuts the chain of AGENTS.md files at 32 KiB",
    explanation: "\
Codex joins the AGENTS.md files from the project's root down to the folder that it works in, and keeps the
first 32,768 bytes. The model is not told that the rest is gone. The finding stands at the first line that is
lost, and says if cf-gen's block is lost with it.

Shorten the files, or raise `project_doc_max_bytes` in `.codex/config.toml`, which this rule reads.",
};

pub fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    for host in Target::ALL {
        let memory = &loader(*host).memory;
        let Some(chain) = &memory.chain else { continue };
        let loaded_in = |folder: &str| {
            let mut names = memory.replacement.iter().chain(&memory.files);
            names.find_map(|name| workspace.document(&resolve(folder, name)?))
        };
        let files = workspace.of_kind(Kind::Memory).filter(|file| file.readers.contains(host));
        let mut limit = None;
        for file in files.filter(|file| loaded_in(file.folder()).is_some_and(|loaded| loaded.path == file.path)) {
            let limit = *limit.get_or_insert_with(|| configured_limit(workspace, chain).unwrap_or(chain.bytes));
            let above =
                std::iter::successors(Some(file.folder()), |folder| (!folder.is_empty()).then(|| split_path(folder).0));
            let used: usize = above.skip(1).filter_map(loaded_in).map(|outer| saved_size(workspace, outer)).sum();
            let size = saved_size(workspace, file);
            // Once a file above is cut, that is the finding.
            if used > limit || used + size <= limit {
                continue;
            }
            let cut = cut_offset(file, size, limit - used);
            let mut message = format!("{} stops reading here, at {limit} of {} bytes", host.host().name, used + size);
            if used > 0 {
                message += &format!(", of which {used} are in the folders above");
            }
            if file.text.rfind(BLOCK_END).is_some_and(|end| end > cut) {
                message += "; cf-gen's block is cut";
            }
            let help = format!("shorten the files, or raise `{}` in {}", chain.key, chain.file);
            findings.push(Finding::in_file(&RULE, &file.path, message).at_line(file.line_at(cut)).help(help));
        }
    }
}

/// The host counts bytes as they are saved, carriage returns included.
fn saved_size(workspace: &Workspace, file: &Document) -> usize {
    let saved = file.path.under(&workspace.project.root).metadata().ok().filter(|_| file.encoding == UTF_8);
    saved.map_or(file.text.len(), |metadata| metadata.len() as usize)
}

fn cut_offset(file: &Document, saved_size: usize, room: usize) -> usize {
    let return_bytes = usize::from(saved_size > file.text.len() + '\u{feff}'.len_utf8());
    let mut saved = 0;
    let first_lost = file.text.split_inclusive('\n').find(|line| {
        saved += line.len() + return_bytes;
        saved > room
    });
    first_lost.map_or(file.text.len().saturating_sub(1), |line| file.span_of(line).start)
}

fn configured_limit(workspace: &Workspace, chain: &Chain) -> Option<usize> {
    let config: toml::Table = Text::read(&workspace.project.root.join(&chain.file)).ok()?.content.parse().ok()?;
    config.get(&chain.key)?.as_integer()?.try_into().ok()
}
