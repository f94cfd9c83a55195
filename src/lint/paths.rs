//! Paths from the project root, as text with forward slashes. The root itself is the empty path.

/// The folder, which may be empty, and the last part.
pub fn split_path(path: &str) -> (&str, &str) {
    match memchr::memrchr(b'/', path.as_bytes()) {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => ("", path),
    }
}

/// What stands before and after `dir` in `path`, if `dir` is there as whole parts.
pub fn below<'a>(path: &'a str, dir: &str) -> Option<(&'a str, &'a str)> {
    let mut start = 0;
    loop {
        if let Some(rest) = path[start..].strip_prefix(dir)
            && (rest.is_empty() || rest.starts_with('/'))
        {
            return Some((&path[..start.saturating_sub(1)], rest.strip_prefix('/').unwrap_or(rest)));
        }
        start += path[start..].find('/')? + 1;
    }
}

/// Whether the last parts of `folder` are `dir`.
pub fn ends_in(folder: &str, dir: &str) -> bool {
    folder.strip_suffix(dir).is_some_and(|above| above.is_empty() || above.ends_with('/'))
}

/// `folder` and those above it, the project root last.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| if folder.is_empty() { None } else { Some(split_path(folder).0) })
}

/// The path that `relative` names as seen from `folder`; none if it leaves the project.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(folder.len() + relative.len() + 1);
    path += folder;
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(split_path(&path).0.len()),
            _ if path.is_empty() => path += part,
            _ => path.extend(["/", part]),
        }
    }
    Some(path)
}
