//! Questions to git. None of them writes to `.git`.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};

use super::state::Mark;
use super::stored;

/// Git as seen from one folder: paths are relative to it, and limited to it.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    folder: &'a Path,
}

impl<'a> Git<'a> {
    pub fn at(folder: &'a Path) -> Self {
        Self { folder }
    }

    /// What git prints; none if it fails, is not installed, or finds no repository.
    ///
    /// Use plumbing: `git diff` refreshes the index even when told not to take locks.
    pub fn ask(self, args: &[&str]) -> Option<Vec<u8>> {
        let mut git = Command::new("git");
        git.args(["-c", "core.fsmonitor=false"]).args(args).current_dir(self.folder);
        // A git hook that runs cf-gen has these set, relative to another folder.
        git.env("GIT_OPTIONAL_LOCKS", "0").env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        let output = git.stdin(Stdio::null()).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    fn line(self, args: &[&str]) -> Option<String> {
        Some(String::from_utf8(self.ask(args)?).ok()?.trim().to_owned()).filter(|line| !line.is_empty())
    }

    /// `revision` comes from a file that anyone may have edited.
    fn commit(self, revision: &str) -> Option<String> {
        self.line(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    pub fn mark(self) -> Mark {
        Mark { time: stored::now(), commit: self.commit("HEAD") }
    }

    /// The commit of `mark`, or, if a rebase or a squash has taken it away, the last one before its time.
    pub fn commit_at(self, mark: &Mark) -> Option<String> {
        let before = format!("--before=@{}", mark.time.as_second());
        self.commit(mark.commit.as_ref()?).or_else(|| self.line(&["rev-list", "-1", &before, "HEAD"]))
    }

    /// The files that differ from `commit`, unignored new ones included.
    pub fn changed_since(self, commit: &str) -> Option<Vec<String>> {
        // `--name-only` would also list a file of which only the time has changed.
        let counts = self.ask(&["diff-index", "-z", "--numstat", "--relative", commit, "--"])?;
        let new = self.ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let changed = names(&counts).filter_map(|line| line.splitn(3, |byte| *byte == b'\t').nth(2));
        Some(changed.chain(names(&new)).map(|name| String::from_utf8_lossy(name).into_owned()).collect())
    }

    /// Those of `files` that are ignored and not tracked. Git quotes an unusual name, which is then left out.
    pub fn ignored(self, files: &[&str]) -> HashSet<String> {
        let ask = |files: &[&str]| self.ask(&[&["-c", "core.quotePath=false", "check-ignore", "--"], files].concat());
        let listing = files.chunks(200).filter_map(ask).collect::<Vec<_>>().concat();
        String::from_utf8_lossy(&listing).lines().map(str::to_owned).collect()
    }

    /// `revision` may also be a stage of a merge, such as `:2`.
    pub fn content(self, revision: &str, file: &str) -> Option<Vec<u8>> {
        self.ask(&["cat-file", "blob", &format!("{revision}:./{file}")])
    }
}

/// The names in the output of a command that was given `-z`.
pub(super) fn names(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|byte| *byte == 0).filter(|name| !name.is_empty())
}
